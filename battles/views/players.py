"""What a player link opens. These templates get only what the redaction has passed."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_safe

from battles.chronicle import feed, sessions
from battles.chronicle.domain_page import domain_page
from battles.exports import png
from battles.models import BattleQuerySet
from battles.play.record import Record
from battles.reports.build import report
from battles.reports.parts import Report
from battles.secrecy import domains
from battles.secrecy.audience import players_of
from battles.secrecy.redaction import HEADING, redact, redact_each
from battles.views.live import Content, live_page, own_domain
from campaign.access import link_for
from campaign.models import Campaign, PlayerLink
from campaign.pages import paged, shared_url

_AT_THE_TABLE = 1500  # milliseconds between polls


def _shared(campaign: Campaign) -> BattleQuerySet:
    return campaign.battles.for_players().select_related("session").latest_first()


def _report(link: PlayerLink, slug: str) -> Report:
    battle = get_object_or_404(_shared(link.campaign), slug=slug)
    return report(redact(Record(battle), players_of(link.domain_id)))


def _drawn(request: HttpRequest, link: PlayerLink, name: str, **context: object) -> str:
    return render_to_string(
        f"players/{name}.html", {"request": request, "token": link.token, **context}
    )


@live_page
def show_chronicle(request: HttpRequest, link: PlayerLink) -> Content:
    page = paged(request, _shared(link.campaign), 12)
    by_session = sessions.headlines(redact_each(list(page), players_of(link.domain_id), HEADING))
    page.object_list = []
    words = link.campaign.description
    return Content(
        "The chronicle",
        _drawn(request, link, "chronicle", sessions=by_session, page=page, description=words),
    )


@live_page
def show_world(request: HttpRequest, link: PlayerLink) -> Content:
    page = paged(request, domains.redact_descriptions(link.campaign), 40)
    return Content("Who’s who", _drawn(request, link, "world", page=page))


@live_page
def show_domain(request: HttpRequest, link: PlayerLink) -> Content:
    domain = own_domain(link)
    if domain is None:
        raise Http404
    domain.campaign = link.campaign
    seen = domains.DomainRedaction(domain)
    page = paged(request, seen.postings(), 20)
    told = domain_page(seen.redact(list(page)))
    return Content(told.name, _drawn(request, link, "domain", domain=told, page=page))


@live_page
def show_battle(request: HttpRequest, link: PlayerLink, slug: str) -> Content:
    told = _report(link, slug)
    card = shared_url(request, reverse("player_picture", args=[link.token, slug, "card"]))
    return Content(
        told.title, _drawn(request, link, "battle", report=told), _AT_THE_TABLE, told.standing, card
    )


@login_not_required
@require_safe
def show_picture(request: HttpRequest, token: str, slug: str, name: str) -> HttpResponse:
    picture = png.picture(_report(link_for(token), slug), name)
    if picture is None:
        raise Http404
    return HttpResponse(picture, "image/png")


def feed_of(campaign: Campaign, domain: int | None) -> str:
    latest = list(_shared(campaign)[: feed.LATEST])
    return feed.write(
        campaign.pk, campaign.name, redact_each(latest, players_of(domain, passed_on=True))
    )


@login_not_required
@require_safe
def show_feed(request: HttpRequest, token: str) -> HttpResponse:
    link = link_for(token)
    return HttpResponse(
        feed_of(link.campaign, link.domain_id), "application/atom+xml; charset=utf-8"
    )
