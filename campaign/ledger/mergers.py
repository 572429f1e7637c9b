"""Mergers: a unit ends as part of another. Whatever befalls it later follows it there."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Q

from campaign.ledger.effects import Effect, Key, Needs, on_the_rosters, replaces
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Merger, Posting, Unit

NAMES: tuple[str, ...] = ("unit__name", "into__name")
MERGED = "merged_into_id"


def went(campaign: int) -> dict[int, int]:
    """For each unit that has been merged, the one that it joined."""
    merged = Unit.objects.filter(campaign=campaign, merged_into__isnull=False)
    return {pk: into for pk, into in merged.values_list("pk", "merged_into") if into}


def onward(unit: int, went: dict[int, int]) -> list[int]:
    """The unit, and each that its heads have since been part of."""
    chain = [unit]
    while chain[-1] in went:
        chain.append(went[chain[-1]])
    return chain


def linked(units: set[Any], pairs: Sequence[set[Any]]) -> set[Any]:
    """These, and all that a chain of such merged pairs joins them to."""
    while more := {pk for pair in pairs if pair & units for pk in pair} - units:
        units = units | more
    return units


def stamp(records: Sequence[Merger]) -> None:
    """They already name both units."""


def apply(posting: Posting, records: Sequence[Merger]) -> None:
    for each in records:
        Unit.objects.filter(pk=each.unit_id).update(merged_into=each.into_id)


def effects(record: Merger) -> Iterator[Effect]:
    yield from replaces(Key(Unit, record.unit_id, MERGED), record.was_id, record.into_id)
    yield from on_the_rosters(Unit, record.into_id)
    for unit in filter(None, (record.unit_id, record.into_id)):
        yield from (Needs(Key(Unit, unit, field)) for field in ("army_id", "type_id", "hidden"))


def setting(key: Key, was: int | None, now: int | None) -> Merger:
    return Merger(unit_id=key.pk, was_id=was, into_id=now)


def about(subject: Subject) -> Q | None:
    return Q(unit=subject) | Q(was=subject) | Q(into=subject) if isinstance(subject, Unit) else None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    """Where the unit had heads, its entries tell it better."""
    rows = held_by(Merger.objects.all(), postings, "unit", "unit__type__name", "was__name", *NAMES)
    for posting, unit, kind, was, name, into in rows:
        verb = "taken back out of" if into is None else "merged into"
        text = f"{name or kind} {verb} {into or was or kind}"
        yield Line(posting, text, unit, sets=(unit, MERGED), covers=((unit, "archived"),))
