"""Assignments: a unit or a character goes to another army. `settling.py` takes the heads along."""

from collections.abc import Iterator, Sequence

from django.db.models import Q, QuerySet

from campaign.display.words import within
from campaign.ledger.effects import Effect, Key, Needs, Sets, on_the_rosters, replaces
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Army, Assignment, Character, Posting, Unit

NAMES: tuple[str, ...] = ("unit__name", "character__name", "was__name", "army__name")


def stamp(records: Sequence[Assignment]) -> None:
    """They already name both armies."""


def apply(posting: Posting, records: Sequence[Assignment]) -> None:
    units = [Unit(pk=each.unit_id, army_id=each.army_id or 0) for each in records if each.unit_id]
    Unit.objects.bulk_update(units, ["army"], batch_size=100)
    officers = [Character(pk=r.character_id, army_id=r.army_id) for r in records if r.character_id]
    Character.objects.bulk_update(officers, ["army"], batch_size=100)


def effects(record: Assignment) -> Iterator[Effect]:
    yield from on_the_rosters(Army, record.army_id)
    if record.unit_id:
        yield Sets(Key(Unit, record.unit_id, "army_id"), record.was_id, record.army_id)
        yield from on_the_rosters(Unit, record.unit_id)
    elif who := record.character_id:
        yield from replaces(Key(Character, who, "army_id"), record.was_id, record.army_id)
        yield from on_the_rosters(Character, who)
        if record.was_id:  # nobody leaves an army and goes on leading it
            post = Key(Army, record.was_id, "commander_id")
            yield Needs(post, lambda now, then: now != who or then == who)


def setting(key: Key, was: int | None, now: int | None) -> Assignment:
    who = {"unit_id" if key.model is Unit else "character_id": key.pk}
    return Assignment(**who, was_id=was, army_id=now)


def about(subject: Subject) -> QuerySet[Assignment]:
    if isinstance(subject, Unit):
        return Assignment.objects.filter(unit=subject)
    if isinstance(subject, Army):
        return Assignment.objects.filter(Q(was=subject) | Q(army=subject))
    return Assignment.objects.filter(Q(was__domain=subject) | Q(army__domain=subject))


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = about(subject) if subject else Assignment.objects.all()
    for posting, unit, kind, name, who, was, army in held_by(
        made, postings, "unit", "unit__type__name", *NAMES
    ):
        ends = [f"{word} {within(end)}" for word, end in (("from", was), ("to", army)) if end]
        yield Line(posting, f"{who or name or kind} moved {' '.join(ends)}", unit)
