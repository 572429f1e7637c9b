"""Correcting the names in battles."""

from collections.abc import Sequence

from django.contrib import messages
from django.dispatch import receiver
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from battles.forms.names import CarryBackForm, NamesForm
from battles.models import Battle
from battles.play import renaming
from battles.replay.record import Record
from battles.values import storage
from battles.views.access import battle_view
from campaign.access import Request, campaign_for
from campaign.display.words import counted, listed
from campaign.models import Campaign
from campaign.pages import panel, posted
from campaign.roster import correcting_names
from campaign.roster.renames import Rename, renamed
from campaign.saving import locking


@locking
@battle_view
def correct_names(request: Request, battle: Battle) -> HttpResponse:
    form = NamesForm(posted(request), Record(battle))
    back = battle.url("report" if battle.status == "posted" else "battle")

    def save() -> None:
        renaming.rename(battle, form.changes())
        if not battle.rehearsal and (left := renaming.left_on_the_roster(battle, form.now)):
            _offer(request, battle.campaign, left, "The roster still has", back, roster=True)

    return panel(
        request,
        form,
        save,
        title="Correct names",
        back=back,
        template="battles/names.html",
        campaign=battle.campaign,
    )


@receiver(renamed)
def offer_to_carry_back(
    sender: Campaign, request: Request, renames: Sequence[Rename], back: str, **_: object
) -> None:
    if count := sum(1 for _ in renaming.with_old_names(sender, renames)):
        _offer(
            request, sender, renames, counted(count, "battle still has", "battles still have"), back
        )


def _offer(
    request: Request,
    campaign: Campaign,
    renames: Sequence[Rename],
    who_has: str,
    back: str,
    roster: bool = False,
) -> None:
    context = {
        "campaign": campaign,
        "renames": renames,
        "written": storage.write(renames),
        "who_has": who_has,
        "back": back,
        "roster": roster,
    }
    offer = render_to_string("battles/carry_back.html", context, request)
    messages.info(request, mark_safe(offer), "offer")


def _on_the_roster(request: Request, campaign: Campaign, renames: list[Rename]) -> list[Rename]:
    made, refused = correcting_names.correct(campaign, renames)
    if refused:
        names = listed(f"“{each.was}”" for each in refused)
        messages.warning(
            request, f"The roster keeps {names}, since another there has the new name."
        )
    if made:
        messages.success(request, "Renamed on the roster.")
    elif not refused:
        messages.info(request, "The roster no longer has the old name.")
    return made


@require_POST
@locking
def carry_back(request: Request, campaign_id: int) -> HttpResponse:
    campaign, form = campaign_for(request, campaign_id), CarryBackForm(request.POST)
    if form.is_valid():
        renames, roster = form.cleaned_data["renames"], form.cleaned_data["roster"]
        if roster:
            renames = _on_the_roster(request, campaign, renames)
        done, refused = renaming.carry_back(campaign, renames)
        if refused:
            names = listed(f"“{battle}”" for battle in refused)
            messages.warning(request, f"Not renamed in {names}, where another type has that name.")
        if done:
            messages.success(
                request, f"Renamed in {counted(done, 'other battle' if roster else 'battle')}."
            )
        elif not (refused or roster):
            messages.info(request, "No battle has the old name any more.")
    else:
        messages.error(request, "That offer was out of date. Use Correct names in each battle.")
    back = request.POST.get("back", "")
    ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if ours else reverse("battles", args=[campaign_id]))
