"""The page that says what taking a change back, or redoing it, would do."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from campaign import ledger
from campaign.access import Request, part_for
from campaign.display.words import listed, number
from campaign.forms.changes import (
    ReversalForm,
)
from campaign.ledger import history
from campaign.ledger.left_alone import left_alone
from campaign.ledger.message_days import on_their_way_again
from campaign.ledger.reversing import Reversal, previewed, went_with
from campaign.models import Campaign, Posting
from campaign.offers import offer_to_reverse
from campaign.pages import go, posted, stay
from campaign.readers import Secrets
from campaign.saving import locking, submitted


@locking
def take_back(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    posting = part_for(request, Posting, campaign_id, pk=pk)
    # A battle's losses are posted again from its aftermath, and its survivors go with them.
    if posting.battle and not (posting.kind == "battle" and posting.stands):
        raise Http404
    form, redo = ReversalForm(posted(request)), posting.kind == "reversal"
    back = request.GET.get("back", "")
    if posting.battle:
        back = reverse("aftermath", args=[campaign_id, posting.battle])
    elif not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
        back = reverse("history", args=[campaign_id])

    def save() -> str:
        agreed = request.POST.get("agreed", "")
        done = ledger.reverse(posting, form.cleaned_data["reason"], agreed)
        words = f"{'Redone' if redo else 'Taken back'}: {history.in_a_phrase(posting)}."
        if agreed:
            words += " What was in its way is" if redo else " What rested on it is"
            words += " taken back, and is in History."
        if left := went_with(posting):
            told = history.told_in_full([each.original for each in left[:5]])
            more = [f"{number(len(left) - 5)} more"] if left[5:] else []
            words += f" {listed([*map(str, told), *more])} could not be redone with it."
        if posting.battle:
            messages.success(request, words)
        else:
            offer_to_reverse(request, words, done, back)
        return back

    if address := submitted(request, form, save):
        return go(request, address) if posting.battle else stay(request, address)
    with previewed(posting.campaign):
        context = _what_it_would_do(posting)
    title = "Make this change again" if redo else "Take this change back"
    context |= {"form": form, "title": title, "back": back, "redo": redo}
    return render(request, "roster/take_back.html", context)


def _what_it_would_do(posting: Posting) -> dict[str, Any]:
    try:
        reversal, why_not = Reversal(posting), ""
    except ValidationError as error:
        reversal, why_not = None, error.messages[0]
    asked, resting = posting.original, reversal.resting if reversal else []
    # Such as a battle's corrections and saved survivors.
    own = set(reversal.turned.values()) - {asked, *resting} if reversal else set()
    again = [each.original for each in went_with(posting)] if reversal else []
    told = {each.posting: each for each in history.told_in_full([asked, *own, *resting, *again])}
    return {
        "campaign": posting.campaign,
        "change": told[asked],
        "own": [told[each] for each in sorted(own, key=lambda each: each.order)],
        "resting": [told[each] for each in resting],
        "again": [told[each] for each in again],
        "unposted": _losses_that_went_with(posting),
        "armies": list(dict.fromkeys(army for line in told[asked].lines for army in line.armies)),
        "why_not": why_not,
        "left_alone": list(left_alone(reversal)) if reversal else [],
        "undelivered": _undelivered(reversal) if reversal else "",
        "also": reversal.also if reversal else [],
        "later": reversal.later if reversal else 0,
        "agreed": reversal.token if reversal else "",
        "given_away": _given_away(posting, reversal) if reversal else "",
    }


def _undelivered(reversal: Reversal) -> str:
    campaign = reversal.campaign
    day = reversal.changing(Campaign, "today").get(campaign.pk)
    return "" if day is None else on_their_way_again(campaign, day)


def _losses_that_went_with(posting: Posting) -> list[str]:
    """The names of their battles."""
    losses = posting.parts.filter(kind="reversal", reverses__kind="battle")
    return list(losses.values_list("reverses__reason", flat=True))


def _given_away(posting: Posting, reversal: Reversal) -> str:
    """It tries the reversal, so ask it last."""
    who_knows = ("hidden", "players", "archived", "army_id", "domain_id")
    if not (any(key.field in who_knows for key in reversal.values) or went_with(posting)):
        return ""
    secrets = Secrets(posting.campaign_id)
    if not secrets.kept and len(secrets.players) < 2:
        return ""
    with suppress(ValidationError), transaction.atomic():
        ledger.reverse(Posting.objects.get(pk=posting.pk), agreed=Reversal(posting).token)
    return secrets.given_away()
