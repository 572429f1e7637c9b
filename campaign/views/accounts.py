"""The two ways to get an account: the first referee's link, and an invitation."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.views import csrf

from campaign import referees
from campaign.access import Request, campaigns_of
from campaign.forms.campaigns import FirstRefereeForm, NewRefereeForm
from campaign.models import Campaign, Invitation, Referee
from campaign.pages import posted
from campaign.saving import saved


@login_not_required
def log_in(request: Request) -> HttpResponseBase:
    context = {"first_run": bool(referees.welcome_token())}
    return LoginView.as_view(template_name="accounts/login.html", extra_context=context)(request)


def _enter(request: Request, referee: Referee) -> None:
    login(request, referee, "django.contrib.auth.backends.ModelBackend")


def _create(form: NewRefereeForm) -> None:
    try:
        form.save()
    except IntegrityError as error:
        raise ValidationError("That account was made a moment ago. Log in instead.") from error


def _begin(request: Request) -> HttpResponse:
    """Where a new account goes first."""
    start, campaign = request.POST.get("start"), campaigns_of(request).order_by("pk").last()
    if start == "sheet":
        return redirect(reverse("campaigns") + "?sheet")
    if campaign and start == "battle":
        return redirect("set_up", campaign.pk)
    return redirect(campaign or "campaigns")


def _link_is_spent(request: Request) -> HttpResponse:
    """A double click's first half spends it, and the browser drops that answer with its login.

    The second half has the name and password, so it is treated as the login page would treat it.
    """
    name, password = request.POST.get("username", ""), request.POST.get("password1", "")
    typed = AuthenticationForm(request, {"username": name, "password": password})
    if not typed.is_valid():
        raise Http404
    _enter(request, typed.get_user())
    return _begin(request)


def csrf_failure(request: Request, reason: str = "") -> HttpResponse:
    """Logging in changes the token, so a slow double click's second half has the old one."""
    if request.user.is_authenticated and request.POST.get("username") == request.user.username:
        return _begin(request)
    return csrf.csrf_failure(request, reason)


@login_not_required
def welcome(request: Request, token: str) -> HttpResponse:
    expected = referees.welcome_token()
    if not expected:
        return _link_is_spent(request)
    if not constant_time_compare(token, expected):
        raise Http404
    form = FirstRefereeForm(posted(request), instance=Referee(founder=True))

    def found() -> None:
        _create(form)
        if form.cleaned_data["start"] == "sample":
            referees.sample_wanted.send(Referee, referee=form.instance)
        elif form.cleaned_data["start"] == "battle":
            referees.found_campaign(form.instance, Campaign(name="Quick battles"))

    if saved(form, found):
        _enter(request, form.instance)
        return _begin(request)
    if form.is_bound and not referees.welcome_token():
        return _link_is_spent(request)
    return render(request, "accounts/welcome.html", {"form": form})


@login_not_required
def join(request: Request, token: str) -> HttpResponse:
    unspent = referees.open_invitations().filter(token=token).select_related("campaign")
    invitation, known = unspent.first(), request.user.is_authenticated
    if known and request.method == "POST":
        return _join_as_known(request, invitation)
    if not invitation:
        return _link_is_spent(request)
    form = NewRefereeForm(posted(request))

    def enrol() -> None:
        _create(form)
        referees.accept(invitation, form.instance)

    if saved(form, enrol):
        _enter(request, form.instance)
        return redirect(invitation.campaign)
    if form.is_bound and not unspent.exists():
        return _link_is_spent(request)
    member = known and referees.is_member(invitation, request.user)
    context = {"form": form, "invitation": invitation, "member": member}
    return render(request, "accounts/join.html", context)


def _join_as_known(request: Request, invitation: Invitation | None) -> HttpResponse:
    if invitation:
        with suppress(Http404):
            referees.accept(invitation, request.user)
            return redirect(invitation.campaign)
    messages.info(
        request,
        "That invitation is used or has expired. If you joined by it, its campaign is here.",
    )
    return redirect("campaigns")


def change_password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, posted(request))
    form.fields["new_password1"].help_text = "At least 8 characters."
    if saved(form, form.save):
        update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed.")
        return redirect("campaigns")
    return render(request, "accounts/password.html", {"form": form})
