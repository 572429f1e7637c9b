"""Assignments: a unit or a character goes to another army. `settling.py` takes the heads along."""

from collections.abc import Iterator, Sequence

from django.db.models import Q

from campaign.display.words import within
from campaign.ledger.effects import Effect, Key, Needs, Sets, on_the_rosters, replaces
from campaign.ledger.past import army_name
from campaign.ledger.records import Line, Subject, held_by, kept_to
from campaign.models import Army, Assignment, Character, Domain, Posting, Unit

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


def about(subject: Subject) -> Q:
    if isinstance(subject, Domain):
        return Q(giver=subject) | Q(taker=subject)
    return Q(was=subject) | Q(army=subject) if isinstance(subject, Army) else Q(unit=subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    """Where a unit had heads, its entries tell it better."""
    made = kept_to(Assignment, about(subject) if subject else Q())
    ends = army_name("was"), army_name()
    rows = held_by(made, postings, "unit", "unit__type__name", *NAMES[:2], *ends)
    for posting, unit, kind, name, who, was, army in rows:
        if was and army:
            text = f"{who or name or kind} moved from {within(was)} to {within(army)}"
        else:
            text = f"{who} {'left' if was else 'joined'} {within(was or army)}"
        armies = tuple(filter(None, (was, army)))
        yield Line(posting, text, unit, armies, sets=unit and (unit, "army_id"))
