"""Players' pages follow the campaign: each asks again for itself, saying what it has seen."""

from collections.abc import Callable
from functools import partial, wraps
from hashlib import sha256
from typing import Any, NamedTuple, cast

from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseStopPolling
from markupsafe import Markup

from battles.secrecy.maps import shared_ground
from battles.views.previews import banner_for
from campaign.access import is_preview, link_for, link_or_preview
from campaign.messages.writing import may_write
from campaign.models import Domain, PlayerLink
from campaign.pages import shared_url

# Any change to the campaign makes a new key. This is for a change made behind the app's back.
_CACHE_SECONDS = 5


class Content(NamedTuple):
    title: str
    html: str
    every: int = 3000  # milliseconds between polls
    summary: str = ""  # these two are for link previews
    card: str = ""
    unshared: bool = False  # only a referee's preview gets such a one
    above: Callable[[], str] = str  # draws what no poll replaces


def own_domain(link: PlayerLink) -> Domain | None:
    if link.domain is None or not link.domain.knows_itself:
        return None
    link.domain.campaign = link.campaign
    return link.domain


def _mark(token: str, *shown: object) -> str:
    """For a browser to remember a thing by. Without the link, it says nothing of the thing."""
    return sha256(repr((token, shown)).encode()).hexdigest()[:10]


def drawn(request: HttpRequest, link: PlayerLink, name: str, **context: object) -> str:
    usual = {"request": request, "token": link.token, "mark": partial(_mark, link.token)}
    return render_to_string(f"players/{name}.html", usual | context)


def _context(request: HttpRequest, link: PlayerLink, content: Content) -> dict[str, Any]:
    domain, has_map = own_domain(link), shared_ground(link.campaign) is not None
    own, writes = domain.name if domain else "", domain is not None and may_write(domain)
    shown = content.title, content.html, link.campaign.name, has_map, own, writes
    # Of what is shown, so that a secret change is no change at all.
    seen = sha256(repr(shown).encode()).hexdigest()[:16]
    return {
        "request": request,
        "content": content._replace(html=Markup(content.html)),
        "token": link.token,
        "campaign_name": link.campaign.name,
        "own": own,
        "writes": writes,
        "has_map": has_map,
        "banner": banner_for(link),
        "seen": seen,
        "query": _query(request, seen),
    }


def _query(request: HttpRequest, seen: str) -> dict[str, str]:
    page = {"page": request.GET["page"][:9]} if "page" in request.GET else {}
    return page | {"seen": seen}


def _unchanged() -> HttpResponse:
    # Not a 204: waitress would close the connection after it.
    return HttpResponse(headers={"HX-Reswap": "none"})


def _revoked(request: HttpRequest) -> HttpResponse:
    """The page's own poll gives way to a slower one, since the link may be brought back."""
    if request.GET["seen"] == "revoked":
        return _unchanged()
    html = Markup(render_to_string("players/no_link.html"))
    content, query = Content("No longer shared", html, every=5000), _query(request, "revoked")
    context = {"request": request, "content": content, "query": query}
    return HttpResponseStopPolling(render_to_string("players/revoked.html", context))


def _poll(request: HttpRequest, token: str, build: Callable[[PlayerLink], Content]) -> HttpResponse:
    updates = list(
        PlayerLink.objects.filter(token=token).values_list("campaign__updates", flat=True)
    )
    if not updates:
        return _revoked(request)

    def afresh() -> tuple[str, str]:
        link = link_for(token)
        try:
            content = build(link)
        except Http404:
            content = Content("No longer shared", render_to_string("players/unshared.html"))
        context = _context(request, link, content)
        return context["seen"], render_to_string("players/polled.html", context)

    # After each step a tableful of phones asks for the same thing, so it is built once.
    key = sha256(repr((request.path, request.GET.get("page"), updates)).encode()).hexdigest()
    seen, html = cast(tuple[str, str], cache.get_or_set(key, afresh, _CACHE_SECONDS))
    if seen == request.GET["seen"]:
        return _unchanged()
    return HttpResponse(html)


def whole_page(
    request: HttpRequest, link: PlayerLink, content: Content, status: int = 200
) -> HttpResponse:
    more = {"address": shared_url(request, request.path), "above": Markup(content.above())}
    context = _context(request, link, content) | more
    return render(request, "players/page.html", context, status=status)


def live_page(view: Callable[..., Content]) -> Callable[..., HttpResponse]:
    """Hands a view its link, and serves what it returns as a page or as the answer to a poll."""

    @login_not_required
    @require_safe
    @wraps(view)
    def serve(request: HttpRequest, token: str, **more: object) -> HttpResponse:
        if "seen" in request.GET and "HX-Request" in request.headers and not is_preview(token):
            return _poll(request, token, lambda link: view(request, link, **more))
        link = link_or_preview(request, token)
        return whole_page(request, link, view(request, link, **more))

    return serve


def compressed(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Only for a players' page that shows nothing which a player wrote.

    A compressed page is shorter when it repeats itself, so whoever can put words on one and see
    its size can guess its secrets (BREACH). Nobody can ask for these without the link, which is
    their secret. But a rival can write to a domain, and any site can send a referee to a search,
    or to a preview, whose address is no secret.
    """
    packing = gzip_page(view)

    @wraps(view)
    def serve(request: HttpRequest, token: str, **more: object) -> HttpResponse:
        # Polls share the referee's queue, and are mostly empty.
        plain = "HX-Request" in request.headers or is_preview(token)
        return (view if plain else packing)(request, token=token, **more)

    return serve
