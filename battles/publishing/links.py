"""Players' links in the referee's words. Whatever is published may have more readers than a link
was meant for, so exports, feeds and Discord all ask here.

It works on redacted values, before any format has escaped, wrapped or drawn their words.
"""

import re
from collections.abc import Collection
from html import unescape
from typing import Any, TypeVar, cast
from urllib.parse import unquote

from msgspec import Struct, structs

from campaign.models import PlayerLink, RetiredLink
from campaign.models.campaigns import new_token

T = TypeVar("T")

REMOVED = "(link removed)"
_LENGTH = len(new_token())
_TOKEN = re.compile(r"/p/([\w-]+)", re.ASCII)
_WORDED = re.compile(r"!?\[([^\[\]]*)\]\(([^()]*)\)")  # Markdown's links and pictures
_ADDRESS = re.compile(r"[\w/%\\-]+(?:[.~:?#@&+,;=]+[\w/%\\-]+)*", re.ASCII)


def _candidates(value: object) -> set[str]:
    """However Markdown or another address has escaped them, and whatever runs on after them."""
    found = _TOKEN.findall(unquote(unescape(repr(value))).replace("\\", ""))
    return {*found, *(each[:_LENGTH] for each in found)}


def links_in(value: object) -> set[str]:
    """Their tokens. A retired one can be brought back, and another campaign's opens as much."""
    candidates = _candidates(value)
    return {
        token
        for model in (PlayerLink, RetiredLink)
        for token in model.objects.filter(token__in=candidates).values_list("token", flat=True)
    }


def without_links(value: T) -> T:
    """A copy of some text, or of plain values that hold text, with `REMOVED` for each link."""
    tokens = links_in(value)
    return cast(T, _without(value, tokens)) if tokens else value


def lost_a_link(value: object) -> bool:
    return REMOVED in repr(value)


def _without(value: Any, tokens: Collection[str]) -> Any:
    def linked(part: object) -> bool:
        return not _candidates(part).isdisjoint(tokens)

    if not linked(value):
        return value
    if isinstance(value, str):
        text = _WORDED.sub(lambda m: f"{m[1]} {REMOVED}" if linked(m[2]) else m[0], value)
        return _ADDRESS.sub(lambda m: REMOVED if linked(m[0]) else m[0], text)
    if isinstance(value, dict):
        return {key: _without(part, tokens) for key, part in value.items()}
    whole = structs.astuple(value) if isinstance(value, Struct) else value
    parts = [_without(part, tokens) for part in whole]
    return type(value)(parts) if type(value) in (list, tuple) else type(value)(*parts)
