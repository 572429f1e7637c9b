"""Whom a thing is hidden from: nobody, everybody, or all but the players of some domains."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.db import models

from campaign.display.words import listed, within

# False, True, or the keys of the only domains that know of it, in order.
Hidden = bool | tuple[str, ...]
# A reader is a domain's key, or else the whole table, which knows only what everyone knows.
TABLE = ""


def all_but(readers: Iterable[str]) -> Hidden:
    return tuple(sorted(set(readers) - {TABLE})) or True


def knows(reader: str, hidden: Hidden) -> bool:
    return not hidden or (hidden is not True and reader in hidden)


def told(hidden: Hidden) -> tuple[str, ...]:
    """The chosen domains, if it has any."""
    return () if isinstance(hidden, bool) else hidden


def inside(hidden: Hidden, cover: Hidden) -> Hidden:
    """What is inside a secret is no better known than the secret."""
    if not (hidden and cover):
        return hidden or cover
    return all_but(set(told(hidden)) & set(told(cover)))


def shows_more(was: Hidden, now: Hidden) -> bool:
    return inside(now, was) != now


def on_leaving(hidden: Hidden, was_in: Hidden, now_in: Hidden) -> Hidden:
    """Leaving a hidden army or domain must not give a secret away."""
    before = inside(hidden, was_in)
    return before if shows_more(before, inside(hidden, now_in)) else hidden


def in_words(hidden: Hidden, names: Mapping[str, str]) -> str:
    """`names` are those of domains, by key."""
    if isinstance(hidden, bool):
        return "hidden" if hidden else "no longer hidden"
    return f"known only to {listed(sorted(within(names.get(key, key)) for key in hidden))}"


def as_text(hidden: Hidden) -> str:
    return "True" if hidden is True else " ".join(told(hidden))


def from_text(text: str) -> Hidden:
    return text == "True" or tuple(text.split()) or False


class HiddenField(models.Field):
    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Hidden | None:
        return None if value is None else from_text(value)

    def get_prep_value(self, value: Hidden) -> str:
        return as_text(value)

    def formfield(self, *_: Any, **__: Any) -> forms.Field:
        """The plain tick. `campaign.forms.known_to` has the whole choice."""
        return forms.BooleanField(label="Hidden from players", required=False)
