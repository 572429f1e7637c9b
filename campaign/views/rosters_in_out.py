"""Rosters in from lists and files, and out as sheets or on paper."""

from collections import defaultdict
from typing import cast

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaign.access import Request, campaign_for, part_for
from campaign.cells import Cells
from campaign.columns import Columns
from campaign.forms.fields import with_choices
from campaign.forms.importing import ImportForm
from campaign.ledger import strength
from campaign.ledger.posting import at_one_moment
from campaign.models import Army, Campaign, Character, Domain
from campaign.models.roster import LED_AND_PLACED
from campaign.offers import offer_to_tell_new_owners
from campaign.pages import download, posted
from campaign.reading import Line, roster_csv, roster_xlsx
from campaign.roster.renames import announce_renames
from campaign.roster.sheets import saving
from campaign.roster.sheets.difference import Difference
from campaign.roster.sheets.lines import Layout, roster_lines
from campaign.rule_sets import uses
from campaign.saving import confirmed

_FORMATS = {
    "csv": (roster_csv, "text/csv; charset=utf-8"),
    "xlsx": (roster_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


def import_roster(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    initial = {"army": request.GET.get("army")}
    form = ImportForm(posted(request), request.FILES, campaign, initial=initial)

    def save() -> str:
        difference = cast(Difference, form.difference)
        posting = saving.save(difference)
        messages.success(request, difference.outcome())
        offer_to_tell_new_owners(request, posting)
        first, *others = difference.armies.plans
        back = reverse("armies", args=[campaign_id]) if others else first.army.get_absolute_url()
        announce_renames(posting, request, back)
        return back

    if address := confirmed(request, campaign, form, save):
        return redirect(address)
    context = {"campaign": campaign, "form": with_choices(form), "difference": form.difference}
    return render(request, "roster/import.html", context)


def _chosen_armies(request: Request, campaign_id: int) -> tuple[Campaign, str, dict[int, Army]]:
    """One army, one domain's or all of them, with a name for the lot."""
    army, domain = (request.GET.get(name, "")[:18] for name in ("army", "domain"))
    if army.isdecimal():
        one = part_for(request, Army, campaign_id, "domain", *LED_AND_PLACED, pk=army)
        return one.campaign, one.name, {one.pk: one}
    campaign = campaign_for(request, campaign_id)
    name, armies = campaign.name, Army.objects.filter(campaign=campaign, archived=False)
    if domain.isdecimal():
        name = part_for(request, Domain, campaign_id, pk=domain).name
        armies = armies.filter(domain=int(domain))
    armies = armies.select_related("domain", *LED_AND_PLACED).order_by(
        "domain__name__natural", "name__natural"
    )
    return campaign, name, {each.pk: each for each in armies}


def download_roster(request: Request, campaign_id: int, extension: str = "csv") -> HttpResponse:
    def read(campaign: Campaign) -> tuple[str, Layout, list[Line]]:
        _, name, armies = _chosen_armies(request, campaign_id)
        layout = Layout(campaign, Columns(campaign.pk).by_key.values())
        return name, layout, list(roster_lines(campaign, armies, layout))

    # Its stamp must be true of every cell.
    name, layout, lines = at_one_moment(campaign_for(request, campaign_id), read)
    write, content_type = _FORMATS[extension]
    content = write(lines, layout.headings, list(layout.own))
    return download(content, content_type, name, extension)


def muster_sheet(request: Request, campaign_id: int) -> HttpResponse:
    campaign, name, armies = _chosen_armies(request, campaign_id)
    units, characters = defaultdict(list), defaultdict(list)
    for unit in strength.unit_counts(army__in=list(armies), archived=False):
        units[unit.army].append(unit)
    free = Character.objects.filter(army__in=list(armies), archived=False, status="free")
    for army, character, dodge in free.values_list("army", "name", "dodge"):
        characters[army].append(
            f"{character} (Dodge {dodge})" if uses(campaign, "dodge") else character
        )
    sheets = [(a, units[pk], strength.total(units[pk]), characters[pk]) for pk, a in armies.items()]
    context = {"campaign": campaign, "name": name, "sheets": sheets}
    cells = Cells(campaign)
    context |= {
        "cells": cells.of("army", list(armies.values())),
        "unit_cells": cells.of_units([unit for own in units.values() for unit in own]),
        "own_totals": {pk: cells.totals(units[pk]) for pk in armies},
    }
    return render(request, "roster/muster.html", context)
