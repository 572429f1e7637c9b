"""Every view loads through here. To an outsider, a campaign's pages do not exist."""

import re
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from campaign.models import Campaign, PlayerLink, Referee
from campaign.readers import run_by_players

M = TypeVar("M", bound=Model)
_PREVIEW = re.compile(r"as-([0-9]{1,9})-([0-9]{1,9})")  # shorter than any real token


class Request(HttpRequest):
    htmx: HtmxDetails
    user: Referee


def campaigns_of(request: HttpRequest) -> QuerySet[Campaign]:
    return Campaign.objects.filter(memberships__referee=request.user.pk)


def campaign_for(request: HttpRequest, pk: int) -> Campaign:
    return get_object_or_404(campaigns_of(request), pk=pk)


def is_owner(request: Request, campaign: Campaign) -> bool:
    return campaign.memberships.filter(referee=request.user.pk, owner=True).exists()


def is_first_referee(request: Request) -> bool:
    return not Referee.objects.filter(pk__lt=request.user.pk).exists()


def keeps_backups(request: Request) -> bool:
    """They hold every referee's campaigns, so they are the first referee's alone."""
    return connection.vendor == "sqlite" and is_first_referee(request)


def owned_campaign_for(request: Request, pk: int) -> Campaign:
    campaign = campaign_for(request, pk)
    if not is_owner(request, campaign):
        raise PermissionDenied
    return campaign


def part_for(request: Request, model: type[M], campaign: int, *related: str, **lookup: Any) -> M:
    """One army, battle or the like, with its campaign, in a single query."""
    lookup |= {"campaign": campaign, "campaign__memberships__referee": request.user.pk}
    return get_object_or_404(model._default_manager.select_related("campaign", *related), **lookup)


def link_for(token: str) -> PlayerLink:
    return get_object_or_404(PlayerLink.objects.select_related("campaign", "domain"), token=token)


def preview_token(campaign: int, domain: int | None = None) -> str:
    """It stands where a link's token would, and opens only for the campaign's referees."""
    return f"as-{campaign}-{domain or 0}"


def is_preview(token: str) -> bool:
    return bool(_PREVIEW.fullmatch(token))


def link_or_preview(request: HttpRequest, token: str) -> PlayerLink:
    """A preview's link is never saved."""
    preview = _PREVIEW.fullmatch(token)
    if not preview:
        return link_for(token)
    if not request.user.is_authenticated:
        raise Http404
    campaign, pk = campaign_for(request, int(preview[1])), int(preview[2])
    domain = get_object_or_404(run_by_players(campaign.pk), pk=pk) if pk else None
    return PlayerLink(campaign=campaign, domain=domain, token=token)
