"""What a player link opens. These templates get reports and plain words, never a model."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseStopPolling
from markupsafe import Markup

from battles.chronicle import domain_page, feed
from battles.chronicle.sessions import headlines
from battles.exports import png
from battles.models import Battle, BattleQuerySet
from battles.reports.build import as_seen_by, report
from campaign.access import link_for
from campaign.models import Domain, PlayerLink
from campaign.pages import paged, shared_url


def _shared(link: PlayerLink) -> BattleQuerySet:
    return Battle.objects.filter(campaign=link.campaign_id).for_players()


def _own_domain(link: PlayerLink) -> Domain | None:
    return link.domain if link.domain and not link.domain.hidden else None


def _page(request: HttpRequest, link: PlayerLink, name: str, **context: Any) -> HttpResponse:
    domain = _own_domain(link)
    context |= {"token": link.token, "campaign_name": link.campaign.name}
    return render(request, f"players/{name}.html", context | {"own": domain.name if domain else ""})


@login_not_required
@require_safe
def show_chronicle(request: HttpRequest, token: str) -> HttpResponse:
    link = link_for(token)
    page = paged(request, _shared(link).select_related("session").latest_first(), 12)
    sessions = headlines(list(page), link.domain)
    page.object_list = []
    description = link.campaign.description
    return _page(request, link, "chronicle", sessions=sessions, page=page, description=description)


@login_not_required
@require_safe
def show_world(request: HttpRequest, token: str) -> HttpResponse:
    link = link_for(token)
    return _page(
        request, link, "world", page=paged(request, domain_page.descriptions(link.campaign), 40)
    )


@login_not_required
@require_safe
def show_domain(request: HttpRequest, token: str) -> HttpResponse:
    link = link_for(token)
    domain = _own_domain(link)
    if domain is None:
        raise Http404
    page = paged(request, domain_page.own_postings(domain), 20)
    return _page(
        request,
        link,
        "domain",
        colour=domain.colour,
        description=domain.description,
        holdings=domain_page.own_holdings(domain),
        armies=domain_page.own_armies(domain),
        characters=domain_page.own_characters(domain),
        chart=domain_page.own_chart(domain),
        changes=domain_page.own_changes(domain, list(page)),
        page=page,
    )


def _stamp(slug: str, updates: int) -> str:
    """The updates itself would count the steps that players do not see."""
    return salted_hmac(slug, str(updates)).hexdigest()[:12]


def _live_report(link: PlayerLink, battle: Battle) -> dict[str, str]:
    """After each step a tableful of phones asks for the same thing, so it is built once."""

    def build() -> dict[str, str]:
        told = report(*next(as_seen_by([battle], link.domain)))
        context = {
            "report": told,
            "token": link.token,
            "stamp": _stamp(battle.slug, battle.updates),
        }
        live = render_to_string("players/live.html", context)
        return {"title": told.title, "standing": told.standing, "live": Markup(live)}

    key = f"{link.token}:{battle.slug}:{battle.updates}"
    built: dict[str, str] = cache.get_or_set(key, build) or {}
    return built


@login_not_required
@require_safe
def show_battle(request: HttpRequest, token: str, slug: str) -> HttpResponse:
    link = link_for(token)
    built = _live_report(link, get_object_or_404(_shared(link), slug=slug))
    card = shared_url(request, reverse("player_picture", args=[token, slug, "card"]))
    return _page(request, link, "battle", card=card, **built)


@login_not_required
@require_safe
def poll(request: HttpRequest, token: str, slug: str) -> HttpResponse:
    shared = Battle.objects.for_players().filter(slug=slug, campaign__links__token=token)
    counts = list(shared.values_list("updates", flat=True))
    if not counts:
        return HttpResponseStopPolling(render_to_string("players/gone.html"))
    if request.GET.get("seen") == _stamp(slug, counts[0]):
        # Not a 204: waitress would close the connection after it.
        return HttpResponse(headers={"HX-Reswap": "none"})
    link = link_for(token)
    return HttpResponse(_live_report(link, get_object_or_404(_shared(link), slug=slug))["live"])


@login_not_required
@require_safe
def show_picture(request: HttpRequest, token: str, slug: str, name: str) -> HttpResponse:
    link = link_for(token)
    battle = get_object_or_404(_shared(link), slug=slug)
    picture = png.picture(report(*next(as_seen_by([battle], link.domain))), name)
    if picture is None:
        raise Http404
    return HttpResponse(picture, "image/png")


@login_not_required
@require_safe
def show_feed(request: HttpRequest, token: str) -> HttpResponse:
    link = link_for(token)
    return HttpResponse(
        feed.write(link.campaign, link.domain), "application/atom+xml; charset=utf-8"
    )
