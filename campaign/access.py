"""Every view loads through here. To an outsider, a campaign's pages do not exist."""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from campaign.models import Campaign, PlayerLink, Referee

M = TypeVar("M", bound=Model)


class Request(HttpRequest):
    htmx: HtmxDetails
    user: Referee


def campaigns_of(request: Request) -> QuerySet[Campaign]:
    return Campaign.objects.filter(memberships__referee=request.user.pk)


def campaign_for(request: Request, pk: int) -> Campaign:
    return get_object_or_404(campaigns_of(request), pk=pk)


def is_owner(request: Request, campaign: Campaign) -> bool:
    return campaign.memberships.filter(referee=request.user.pk, owner=True).exists()


def owned_campaign_for(request: Request, pk: int) -> Campaign:
    campaign = campaign_for(request, pk)
    if not is_owner(request, campaign):
        raise PermissionDenied
    return campaign


def part_for(request: Request, model: type[M], campaign: int, *related: str, **lookup: Any) -> M:
    """One army, battle or the like, with its campaign, in a single query."""
    rows = model._default_manager.select_related("campaign", *related)
    return get_object_or_404(
        rows, campaign=campaign, campaign__memberships__referee=request.user.pk, **lookup
    )


def link_for(token: str) -> PlayerLink:
    return get_object_or_404(PlayerLink.objects.select_related("campaign", "domain"), token=token)
