"""Styles, scripts and fonts. Each is compressed when it is first asked for, and kept in memory."""

import gzip
import re
from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response

from campaign.display import serif
from campaign.project.middleware import View

# Not from `mimetypes`, which on Windows reads a registry that may call scripts plain text.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}
_SECONDS = 60  # before a browser asks whether it has changed, as after an upgrade
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")


class _Asset(NamedTuple):
    content_type: str
    tag: str
    plain: bytes
    compressed: bytes


@cache
def _sources() -> dict[str, Callable[[], bytes]]:
    """Only these can be served, so an address is never read as a path."""
    found: dict[str, Callable[[], bytes]] = {
        Path(name).as_posix(): Path(storage.path(name)).read_bytes
        for finder in finders.get_finders()
        for name, storage in finder.list(None)
    }
    found["styles/serif.css"] = lambda: serif.stylesheet().encode()
    return found | {piece.path: partial(serif.cut, piece) for piece in serif.pieces()}


@cache
def _asset(name: str) -> _Asset:
    plain = _sources()[name]()
    kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
    return _Asset(kind, f'W/"{sha256(plain).hexdigest()[:16]}"', plain, gzip.compress(plain, 6))


def serve_assets(respond: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        name = request.path_info.removeprefix(str(settings.STATIC_URL))
        if name == request.path_info or request.method not in ("GET", "HEAD"):
            return respond(request)
        if settings.DEBUG:
            _sources.cache_clear()
            _asset.cache_clear()
        return _response(request, _asset(name)) if name in _sources() else respond(request)

    return middleware


def _response(request: HttpRequest, asset: _Asset) -> HttpResponse:
    response = get_conditional_response(request, asset.tag)
    if response is None:
        compress = _TAKES_GZIP.search(request.headers.get("Accept-Encoding", ""))
        response = HttpResponse(asset.compressed if compress else asset.plain, asset.content_type)
        response["Content-Length"] = str(len(response.content))
        if compress:
            response["Content-Encoding"] = "gzip"
    response["ETag"] = asset.tag
    response["Vary"] = "Accept-Encoding"
    response["Cache-Control"] = f"public, max-age={0 if settings.DEBUG else _SECONDS}"
    return response
