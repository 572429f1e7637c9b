"""The situation, and the list of battles."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from battles.discord.unsent import anything_unsent
from battles.models import STATUSES, Battle, DiscordChannel
from battles.systems.table import SYSTEMS
from battles.views import finding
from campaign.access import Request, campaign_for, campaigns_of
from campaign.cells import Cells
from campaign.display.words import folded
from campaign.ledger import strength
from campaign.messages import desk
from campaign.models import Campaign, Character
from campaign.pages import paged, search_text, searched
from campaign.places.map import Fought, referees_map
from campaign.places.sieges import stand_offs
from campaign.roster.overview import army_lines, listed_armies, with_columns
from campaign.roster.purses import every_purse, paydays
from campaign.time.due import ON_PAYDAY, soonest
from campaign.time.kinds import sieges

_AT_A_GLANCE = 8
_ARMIES = 40
_ORDERS = 12
_LATELY = 30  # days
_DOMAINS_CHANNELS = Exists(
    DiscordChannel.objects.filter(campaign=OuterRef("pk")).exclude(domain=None)
)


def show_home(request: Request, campaign_id: int) -> HttpResponse:
    own_campaigns = campaigns_of(request).annotate(has_channels=_DOMAINS_CHANNELS)
    campaign: Any = get_object_or_404(own_campaigns, pk=campaign_id)
    page = paged(request, listed_armies(campaign), _ARMIES)
    unfinished = campaign.battles.real().filter(status__in=("open", "decided"))
    named = Character.objects.filter(campaign=campaign, status="captive", archived=False)
    purses = every_purse(campaign)
    unsettled = stand_offs(campaign)
    besieged = {each.place: each.since or 0 for each in unsettled if each.besieged}
    cells, armies = Cells(campaign), with_columns(list(page))
    own, in_place = (cells.of_armies(armies), cells.fields("army")) if armies else ({}, {})
    context = {
        "campaign": campaign,
        "cells": own,
        "headings": cells.headings(own, in_place),
        "in_place": in_place,
        "session": campaign.sessions.first(),
        "unfinished": list(unfinished.for_lists()[:_AT_A_GLANCE]),
        "named_captives": list(
            named.order_by("pk").values_list("name", "captor__name")[:_AT_A_GLANCE]
        ),
        "captives": sum(strength.captives_held(campaign).values_list("heads", flat=True)),
        "page": page,
        "armies": army_lines(campaign, list(page)),
        "map": referees_map(campaign, _on_roads(campaign), besieged),
        "stand_offs": unsettled,
        "systems": SYSTEMS,
        "arrears": [(pk, name, -held) for pk, name, held in purses if held < 0],
        "desk": desk.at_a_glance(campaign, _ORDERS),
        "next": [],
        "passed": None,
        "unsent": campaign.has_channels and anything_unsent(campaign),
    }
    if campaign.day is not None:
        # Working out every domain's wages can wait for the preview. Sieges have their own list.
        context["next"] = soonest(campaign, _AT_A_GLANCE, but=[*ON_PAYDAY, sieges])
        context["payday"] = next(paydays(campaign)) if purses else None
        passed = campaign.postings.filter(kind="time", reversal=None, passages__day=campaign.day)
        context["passed"] = passed.values_list("pk", "passages__was").last()
    return render(request, "battles/home.html", context)


def _on_roads(campaign: Campaign) -> Iterator[Fought]:
    """The battles of the last while, which have no pin of their own. It asks only if it is read."""
    lately = Q(day__gt=campaign.today - _LATELY) | ~Q(status="posted")
    fought = campaign.battles.real().filter(lately).exclude(road_from=None)
    for battle in fought.for_lists()[:_AT_A_GLANCE]:
        yield Fought(battle.point, str(battle), battle.get_absolute_url())


def list_battles(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    battles = Battle.objects.filter(campaign=campaign, archived="archived" in request.GET)
    if request.GET.get("status") in STATUSES:
        battles = battles.filter(status=request.GET["status"])
    page = paged(request, searched(request, battles.for_lists(), "title", "matchup", "place"))
    context = {"campaign": campaign, "page": page, "statuses": STATUSES, "systems": SYSTEMS}
    return render(request, "battles/list.html", context)


def find_anything(request: Request, campaign_id: int) -> HttpResponse:
    campaign, text = campaign_for(request, campaign_id), search_text(request, "find")
    found = finding.find(campaign, text)
    exact = [each for each in found[:2] if folded(each.name) == folded(text)]
    if not request.htmx and 1 in (len(found), len(exact)):
        return redirect(found[0].address)
    return render(
        request, "battles/found.html", {"campaign": campaign, "text": text, "found": found}
    )
