"""The two ways to get an account: the first referee's link, and an invitation."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.dispatch import Signal
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare

from campaign import referees
from campaign.access import Request, campaigns_of
from campaign.forms.campaigns import FirstRefereeForm, NewRefereeForm
from campaign.models import Referee
from campaign.pages import posted
from campaign.saving import saved

# The sample campaign has battles, so the layer above answers this.
sample_wanted = Signal()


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


@login_not_required
def welcome(request: Request, token: str) -> HttpResponse:
    expected = referees.welcome_token()
    if not expected or not constant_time_compare(token, expected):
        raise Http404
    form = FirstRefereeForm(posted(request), instance=Referee(founder=True))

    def found() -> None:
        _create(form)
        if form.cleaned_data["sample"]:
            sample_wanted.send(Referee, referee=form.instance)

    if saved(form, found):
        _enter(request, form.instance)
        return redirect(campaigns_of(request).first() or "campaigns")
    return render(request, "accounts/welcome.html", {"form": form})


@login_not_required
def join(request: Request, token: str) -> HttpResponse:
    invitation = get_object_or_404(
        referees.open_invitations().select_related("campaign"), token=token
    )
    known = request.user.is_authenticated
    form = NewRefereeForm(None if known else posted(request))

    def enrol() -> None:
        _create(form)
        referees.accept(invitation, form.instance)

    if known and request.method == "POST":
        referees.accept(invitation, request.user)
    elif saved(form, enrol):
        _enter(request, form.instance)
    else:
        return render(request, "accounts/join.html", {"form": form, "invitation": invitation})
    return redirect(invitation.campaign)


def change_password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, posted(request))
    form.fields["new_password1"].help_text = "At least 8 characters."
    if saved(form, form.save):
        update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed.")
        return redirect("campaigns")
    return render(request, "accounts/password.html", {"form": form})
