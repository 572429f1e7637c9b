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
from campaign.roster.renames import Rename, renamed
from campaign.saving import locking


@locking
@battle_view
def correct_names(request: Request, battle: Battle) -> HttpResponse:
    form = NamesForm(posted(request), Record(battle))
    return panel(
        request,
        form,
        lambda: renaming.rename(battle, form.changes()),
        title="Correct names",
        back=battle.url("report" if battle.status == "posted" else "battle"),
        template="battles/names.html",
        campaign=battle.campaign,
    )


@receiver(renamed)
def offer_to_carry_back(
    sender: Campaign, request: Request, renames: Sequence[Rename], back: str, **_: object
) -> None:
    if count := sum(1 for _ in renaming.with_old_names(sender, renames)):
        context = {
            "campaign": sender,
            "renames": renames,
            "written": storage.write(renames),
            "battles": counted(count, "battle still has", "battles still have"),
            "back": back,
        }
        offer = render_to_string("battles/carry_back.html", context, request)
        messages.info(request, mark_safe(offer), "offer")


@require_POST
def carry_back(request: Request, campaign_id: int) -> HttpResponse:
    campaign, form = campaign_for(request, campaign_id), CarryBackForm(request.POST)
    if form.is_valid():
        done, refused = renaming.carry_back(campaign, form.cleaned_data["renames"])
        if refused:
            names = listed(f"“{battle}”" for battle in refused)
            messages.warning(request, f"Not renamed in {names}, where another type has that name.")
        if done:
            messages.success(request, f"Renamed in {counted(done, 'battle')}.")
        elif not refused:
            messages.info(request, "No battle has the old name any more.")
    else:
        messages.error(request, "That offer was out of date. Use Correct names in each battle.")
    back = request.POST.get("back", "")
    ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if ours else reverse("battles", args=[campaign_id]))
