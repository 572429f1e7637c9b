import gc
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import tzinfo
from threading import Lock
from typing import Any
from urllib.parse import urlencode, urlsplit
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.db import connection
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect

from campaign.project import daily, logins

View = Callable[[HttpRequest], HttpResponse]


def no_body_for_head(respond: View) -> View:
    """Django and waitress each leave this to the other. A body would pass for the next reply."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        if request.method == "HEAD":
            # Without a length, waitress would send the end of a chunked body.
            if "Content-Length" not in response:
                response["Content-Length"] = str(sum(map(len, response)))
            if isinstance(response, StreamingHttpResponse):
                response.streaming_content = []
            else:
                response.content = b""
        return response

    return middleware


def http_or_https(respond: View) -> View:
    """A site with an https address is also used by plain http, on its own computer and network."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not settings.PUBLIC_URL.startswith("https://"):
            return respond(request)
        direct = _came_directly(request)
        request.META["marchwarden.scheme"] = "http" if direct else "https"
        response = respond(request)
        if direct:
            for cookie in response.cookies.values():
                cookie["secure"] = ""  # or the browser would not keep it
        return response

    return middleware


def _came_directly(request: HttpRequest) -> bool:
    # Loopback proves nothing, since a tunnel connects from there too. waitress has already removed
    # X-Forwarded-For unless it came from the proxy.
    host = request.META.get("HTTP_HOST", "").lower()
    if "HTTP_X_FORWARDED_FOR" in request.META or f"https://{host}" == settings.PUBLIC_URL:
        return False
    return re.sub(r":\d+$", "", host) in (*settings.LOCAL_HOSTS, *settings.LAN_HOSTS)


def keep_private(respond: View) -> View:
    """No page is for search engines or shared caches, and a fragment never stands for a page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response["X-Robots-Tag"] = "noindex, nofollow"
        # A player's browser must keep nothing that the referee may yet take away.
        players = request.path.startswith("/p/")
        if players or "immutable" not in response.get("Cache-Control", ""):
            response["Cache-Control"] = "no-store" if players else "private, no-cache"
        patch_vary_headers(response, ["Cookie", "HX-Request"])
        return response

    return middleware


def large_uploads_in_turn(respond: View) -> View:
    """Two of the largest would not fit in a gigabyte, so each is let go of before the next."""
    turn = Lock()

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if not length.isdecimal() or int(length) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return respond(request)
        with turn:
            response = respond(request)
            if not connection.in_atomic_block:
                connection.close()  # it keeps what it last stored
                gc.collect()  # a form and its boxes refer to each other
            return response

    return middleware


def in_browsers_zone(respond: View) -> View:
    """Game night must not be dated tomorrow, wherever the server is. theme.js sets the cookie."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(_zone(request.COOKIES.get("marchwarden_zone", ""))):
            return respond(request)

    return middleware


def _zone(cookie: str) -> tzinfo | None:
    name, _, minutes = cookie.partition("|")
    with suppress(LookupError, OSError, ValueError):
        return ZoneInfo(name) if name else None
    # Browsers give some old names, such as Asia/Calcutta, that not every system still has.
    with suppress(OverflowError, ValueError):
        return timezone.get_fixed_timezone(int(minutes))
    return None


class LoginRequired(LoginRequiredMiddleware):
    def process_view(self, request: Any, view_func: Any, *details: Any) -> Any:
        # Django looks the user up first, which would cost each poll two more queries.
        if not getattr(view_func, "login_required", True):
            return None
        if request.user.is_authenticated:
            # A page that is left open and polls is not use.
            if request.method == "POST" or not request.htmx:
                daily.todays.see_to()
            logins.renew(request.session)
        refusal = super().process_view(request, view_func, *details)
        if not (refusal and request.htmx):
            return refusal
        # A plain redirect would put the login page inside a fragment.
        back = urlsplit(request.htmx.current_url or "/").path
        return HttpResponseClientRedirect(f"{reverse('login')}?{urlencode({'next': back})}")
