"""What players know between battles: their domain, its history, sightings and the map."""

from collections.abc import Sequence

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from battles.chronicle import sightings
from battles.chronicle.domain_page import history, war_room
from battles.chronicle.rosters import own_roster_csv
from battles.secrecy import domains
from battles.secrecy.changes import DomainChanges
from battles.secrecy.maps import redact_map
from battles.secrecy.sightings import redact_sightings
from battles.secrecy.stores import KnownCells
from battles.views.live import Content, drawn, live_page, own_domain
from battles.views.previews import ground_for
from campaign.access import link_or_preview
from campaign.display.maps import Ground, Map, MapForce
from campaign.messages.writing import may_write
from campaign.models import Domain, Picture, PlayerLink
from campaign.pages import download, paged
from campaign.rule_sets import put_away


def domain_of(link: PlayerLink) -> Domain:
    domain = own_domain(link)
    if domain is None:
        raise Http404
    return domain


def heard_by(link: PlayerLink, everything: bool = False) -> list[sightings.Told]:
    seen = redact_sightings(link.campaign, own_domain(link), everything)
    return [sightings.told(each, link.campaign.day) for each in seen]


@live_page
def show_domain(request: HttpRequest, link: PlayerLink) -> Content:
    domain = domain_of(link)
    room = war_room(domains.redact_domain(domain))
    html = drawn(request, link, "domain", room=room, heard=heard_by(link), writes=may_write(domain))
    return Content(room.name, html)


@live_page
def show_history(request: HttpRequest, link: PlayerLink) -> Content:
    changes = DomainChanges(domain_of(link))
    page = paged(request, changes.postings(), 20)
    told = history(domains.redact_history(changes, list(page)))
    return Content("History", drawn(request, link, "history", history=told, page=page))


@login_not_required
@require_safe
def download_roster(request: HttpRequest, token: str) -> HttpResponse:
    domain = domain_of(link_or_preview(request, token))
    cells = KnownCells(domain.campaign)
    its, armies = cells.of("domain", [domain])[domain.pk], domains.own_armies(domain, cells)
    file = own_roster_csv(domain.name, its, armies, put_away(domain.campaign))
    return download(file, "text/csv; charset=utf-8", domain.name, "csv")


@live_page
def show_sightings(request: HttpRequest, link: PlayerLink) -> Content:
    page = paged(request, heard_by(link, everything=True), 40)
    return Content("Sightings", drawn(request, link, "sightings", page=page))


def map_of(link: PlayerLink, picture: Picture, sighted: Sequence[MapForce] = ()) -> Map:
    address = reverse("player_stored_picture", args=[link.token, picture.key])
    ground = Ground(address, picture.width, picture.height)
    return redact_map(link.campaign, ground, own_domain(link), sighted)


@live_page
def show_map(request: HttpRequest, link: PlayerLink) -> Content:
    campaign, domain, picture = link.campaign, own_domain(link), ground_for(link)
    if picture is None:
        raise Http404
    seen = redact_sightings(campaign, domain)
    drawing = map_of(link, picture, sightings.on_the_map(seen, campaign.day))
    heard = [sightings.told(each, campaign.day) for each in seen]
    html = drawn(request, link, "map", map=drawing, heard=heard)
    return Content("The map", html, unshared=not picture.shared)
