"""Saving a form: all or nothing, and once however often it is sent."""

from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Any, cast

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.forms import BaseForm
from django.http import HttpResponse, QueryDict

from campaign import ledger
from campaign.access import Request, campaign_for
from campaign.models import Campaign, Receipt
from rules.values import RuleError

SAVED = messages.INFO + 1  # a message with no words, which lets the browser drop its draft

View = Callable[..., HttpResponse]


def locking(view: View) -> View:
    """For a view whose form must be checked against things as they stand when it is saved."""

    @wraps(view)
    def locked(request: Request, campaign_id: int, **more: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, campaign_id, **more)
        with ledger.locked(campaign_for(request, campaign_id)):
            return view(request, campaign_id, **more)

    return locked


def _digest(request: Request) -> str:
    """Of the form's key and all that it holds, since other contents are another request."""
    if "once" not in request.POST:
        return ""
    typed = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    digest = sha256(repr((request.user.pk, request.path, typed)).encode())
    for upload in (each for _, files in request.FILES.lists() for each in files):
        for chunk in upload.chunks():
            digest.update(chunk)
        upload.seek(0)
    return digest.hexdigest()


def spend_key(request: Request, form: BaseForm) -> None:
    """While saving a form of changes such as +20, which is not new just because one box is."""
    if "once" not in request.POST:
        return
    digest = sha256(repr((request.user.pk, request.POST["once"])).encode()).hexdigest()
    if not Receipt.objects.get_or_create(digest=digest)[1]:
        form.data = data = cast(QueryDict, form.data).copy()
        del data["once"]  # it is drawn with a new one
        raise ValidationError(
            "This page has been saved once already, so nothing was saved now. Clear whatever you "
            "typed before that, or it will be added twice, and save again."
        )


def saved_before(request: Request) -> str | None:
    """Where this very request led, if it has been made already."""
    digest = _digest(request)
    receipt = Receipt.objects.filter(pk=digest).first() if digest else None
    if receipt:
        messages.info(request, "That was saved already, so it was not done a second time.")
    return receipt.address if receipt else None


def submitted(request: Request, form: BaseForm, save: Callable[[], str]) -> str | None:
    """The address to go on to, which `save` gives; or None, with any refusal on the form."""
    if not form.is_bound:
        return None
    address = saved_before(request) or _save_once(request, form, save)
    if address and not request.htmx:
        messages.add_message(request, SAVED, "saved", "saved")
    return address


def confirmed(
    request: Request, campaign: Campaign, form: BaseForm, save: Callable[[], str]
) -> str | None:
    """As `submitted`, for a form that is only previewed until its Confirm button is pressed."""
    if "confirm" in request.POST:
        # What the form compares itself with must not change before it is saved.
        with ledger.locked(campaign):
            return submitted(request, form, save)
    form.is_valid()
    return None


def _save_once(request: Request, form: BaseForm, save: Callable[[], str]) -> str | None:
    receipt = Receipt(_digest(request))

    def save_with_receipt() -> None:
        if receipt.digest:
            try:
                with transaction.atomic():
                    receipt.save(force_insert=True)  # a twin that arrives now waits here
            except IntegrityError as error:
                raise ValidationError("That was sent twice.") from error
        receipt.address = save()
        if receipt.digest:
            receipt.save(force_update=True)

    # A refusal may be the work of a twin that got in first.
    return receipt.address if saved(form, save_with_receipt) else saved_before(request)


def saved(form: BaseForm, save: Callable[[], object]) -> bool:
    """Save a valid form, all or nothing. A refusal lands on the form, beside what was typed."""
    if not form.is_valid():
        return False
    try:
        with transaction.atomic():
            save()
    except ValidationError as error:
        form.add_error(None, error)
    except RuleError as error:
        form.add_error(error.key if error.key in form.fields else None, str(error))
    return not form.errors
