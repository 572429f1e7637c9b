"""The referee's page for a domain."""

from django.http import HttpResponse
from django.shortcuts import render

from campaign.access import Request, part_for
from campaign.models import Domain
from campaign.roster.known_money import known_balance
from campaign.views.roster import domain_page


def show_domain(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    domain = part_for(request, Domain, campaign_id, pk=pk)
    context = domain_page(domain)
    if domain.purse and domain.run_by_players:
        context["known_balance"] = known_balance(domain)
    return render(request, "roster/domain.html", context)
