"""Where we left off, and the list of battles."""

from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import render

from battles.models import STATUSES, Battle
from battles.systems.table import SYSTEMS
from campaign.access import Request, campaign_for
from campaign.ledger import history, strength
from campaign.models import Character, Domain
from campaign.pages import paged, searched

_AT_A_GLANCE = 8


def show_home(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    battles = Battle.objects.filter(campaign=campaign).real().for_lists()
    latest = list(campaign.postings.order_by("-pk")[:4])
    named = Character.objects.filter(campaign=campaign, status="captive", archived=False)
    domains = Domain.objects.filter(campaign=campaign, archived=False).order_by("-players", "name")
    context = {
        "campaign": campaign,
        "session": campaign.sessions.first(),
        "unfinished": list(battles.exclude(status="posted")[:_AT_A_GLANCE]),
        "finished": list(battles.filter(status="posted")[:4]),
        "named_captives": list(named.values_list("name", "captor__name")[: _AT_A_GLANCE + 1]),
        "captives": strength.captives_held(campaign).aggregate(all=Sum("heads"))["all"],
        "domains": list(domains.values_list("pk", "name", "colour")[: 3 * _AT_A_GLANCE]),
        "latest": latest,
        "systems": SYSTEMS,
        "lines": history.lines_of(latest),
    }
    return render(request, "battles/home.html", context)


def list_battles(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    battles = Battle.objects.filter(campaign=campaign, archived="archived" in request.GET)
    if request.GET.get("status") in STATUSES:
        battles = battles.filter(status=request.GET["status"])
    page = paged(request, searched(request, battles.for_lists(), "title", "matchup", "place"))
    context = {"campaign": campaign, "page": page, "statuses": STATUSES, "systems": SYSTEMS}
    return render(request, "battles/list.html", context)
