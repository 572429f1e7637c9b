"""What a player link opens. These templates get only what the redaction has passed."""

from operator import attrgetter

from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from battles.chronicle import feed, sessions
from battles.chronicle.posts import battle_post, recap_post
from battles.chronicle.recaps import recap
from battles.exports import png
from battles.models import BattleQuerySet
from battles.publishing.links import without_links
from battles.replay.record import Record
from battles.secrecy import domains
from battles.secrecy.audience import players_of
from battles.secrecy.recaps import redact_recaps
from battles.secrecy.redaction import HEADING, WHOLE, Extent, redact, redact_each
from battles.secrecy.scenes import with_map, with_night_map
from battles.views.live import Content, compressed, drawn, live_page, own_domain
from battles.views.previews import battles_for, ground_for, sessions_for
from battles.views.war_room import heard_by
from battles.visible.battles import VisibleBattle, VisibleRecap
from campaign.access import link_or_preview
from campaign.models import Campaign, Domain, GameSession, PlayerLink
from campaign.pages import paged, shared_url
from campaign.pictures.store import picture_response

_FEED_SECONDS = 6 * 60 * 60


def _shared(campaign: Campaign, reader: str) -> BattleQuerySet:
    return campaign.battles.known_to(reader).select_related("session").latest_first()


def _battle(link: PlayerLink, slug: str) -> VisibleBattle:
    battle = get_object_or_404(battles_for(link), slug=slug)
    audience = players_of(link.domain)
    return with_map(redact(Record(battle), audience), link.campaign, audience)


def _recap(link: PlayerLink, session: GameSession, extent: Extent = WHOLE) -> VisibleRecap:
    return next(redact_recaps(link.campaign, [session], players_of(link.domain), extent))


@compressed
@live_page
def show_chronicle(request: HttpRequest, link: PlayerLink) -> Content:
    battles = _shared(link.campaign, link.reader)
    page = paged(request, battles, 12)
    seen = redact_each(list(page), players_of(link.domain), HEADING)
    recaps = dict(link.campaign.sessions.filter(shared=True).values_list("number", "title"))
    above = None
    if recaps and page.has_previous():
        above = battles.values_list("session__number", flat=True)[page.start_index() - 2] or 0
    chapters = sessions.chapters(seen, recaps, above, not page.has_next())
    page.object_list, words = [], link.campaign.description
    return Content(
        "The chronicle",
        drawn(request, link, "chronicle", sessions=chapters, page=page, description=words),
    )


@live_page
def show_world(request: HttpRequest, link: PlayerLink) -> Content:
    page = paged(request, domains.redact_descriptions(link.campaign, link.reader), 40)
    # A domain has them in its war room.
    heard = [] if own_domain(link) or page.has_previous() else heard_by(link)
    return Content("Who’s who", drawn(request, link, "world", page=page, heard=heard))


@login_not_required
@require_safe
def show_picture(request: HttpRequest, token: str, slug: str, name: str) -> HttpResponse:
    picture = png.picture(battle_post(_battle(link_or_preview(request, token), slug)), name)
    if picture is None:
        raise Http404
    return HttpResponse(picture, "image/png")


@compressed
@live_page
def show_recap(request: HttpRequest, link: PlayerLink, number: int) -> Content:
    session = get_object_or_404(sessions_for(link), number=number)
    seen = _recap(link, session, HEADING)
    told = recap(with_night_map(seen, link.campaign, players_of(link.domain)))
    card = shared_url(request, reverse("player_recap_card", args=[link.token, number]))
    html = drawn(request, link, "recap", recap=told)
    return Content(told.title, html, summary=told.summary, card=card, unshared=not session.shared)


@login_not_required
@require_safe
def show_recap_card(request: HttpRequest, token: str, number: int) -> HttpResponse:
    link = link_or_preview(request, token)
    session = get_object_or_404(sessions_for(link), number=number)
    return HttpResponse(png.draw(recap_post(_recap(link, session)).card()), "image/png")


@login_not_required
@require_safe
def show_stored_picture(request: HttpRequest, token: str, key: str) -> HttpResponse:
    link = link_or_preview(request, token)
    picture = get_object_or_404(link.campaign.pictures, key=key)
    if picture.role == "photo":
        get_object_or_404(battles_for(link), photos__picture=picture, photos__picture__shared=True)
    elif picture != ground_for(link):
        raise Http404
    return picture_response(request, picture)


def feed_of(campaign: Campaign, domain: Domain | None) -> str:
    audience = players_of(domain, passed_on=True)
    recapped = list(campaign.sessions.filter(shared=True)[: feed.LATEST_RECAPS])
    recaps = list(redact_recaps(campaign, recapped, audience))
    latest = list(_shared(campaign, audience.reader)[: feed.LATEST])
    seen = {battle.slug: battle for each in recaps for battle in each.battles}
    others = [battle for battle in latest if battle.slug not in seen]
    seen |= {battle.slug: battle for battle in redact_each(others, audience)}
    name, recaps, seen = without_links((campaign.name, recaps, seen))
    posts = [*map(recap_post, recaps), *(battle_post(seen[battle.slug]) for battle in latest)]
    posts.sort(key=attrgetter("date"), reverse=True)
    return feed.write(campaign.pk, name, posts)


@login_not_required
@require_safe
def show_feed(request: HttpRequest, token: str) -> HttpResponse:
    link = link_or_preview(request, token)
    # Readers ask all week for a feed that changes on one night. Any change makes a new key.
    key = f"feed:{link.campaign.pk}:{link.domain_id}:{link.campaign.updates}:{timezone.localdate()}"
    xml = cache.get_or_set(key, lambda: feed_of(link.campaign, link.domain), _FEED_SECONDS)
    return HttpResponse(xml, "application/atom+xml; charset=utf-8")
