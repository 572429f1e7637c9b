"""What a record changes and what it needs. From these, `timeline.py` finds what rests on what."""

from collections.abc import Callable
from fractions import Fraction
from operator import eq
from typing import Any, NamedTuple

from campaign.models import Campaign, Posting


class Key(NamedTuple):
    """One attribute of one row, or one of its sums."""

    model: Any
    pk: int
    field: str


EVERY_CELL = "own"  # as a field: a unit's cell in each of the campaign's own columns


class Sets(NamedTuple):
    """The latest one that stands gives the value."""

    key: Key
    was: Any
    now: Any
    by: Fraction | None = None  # or else it is what the one before left, and so much more


class Adds(NamedTuple):
    """These commute, but their sum may never be below zero."""

    key: Key
    amount: int


class Needs(NamedTuple):
    """`holds` is given the value as it would be, and as it was when the record was made."""

    key: Key
    holds: Callable[[Any, Any], object] = eq


class Relies(NamedTuple):
    """It was worked out from the earlier changes that set this or took from it."""

    key: Key


Effect = Sets | Adds | Needs | Relies


def replaces(key: Key, was: object, now: object) -> list[Effect]:
    """For a change that only makes sense from where it began."""
    return [Needs(key), Sets(key, was, now)]


def on_the_rosters(model: Any, *pks: int | None) -> list[Effect]:
    return [
        Needs(Key(model, pk, "archived"), lambda now, then: then or not now) for pk in pks if pk
    ]


def today(posting: Posting) -> Key:
    return Key(Campaign, posting.campaign_id, "today")
