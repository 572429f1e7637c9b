"""Retypings: a unit becomes another type of troops."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import F, Q

from campaign.display.words import labelled, troop_noun
from campaign.ledger.effects import Effect, Key, Sets, on_the_rosters
from campaign.ledger.past import army_name
from campaign.ledger.records import Line, Subject, held_by, its_own, kept_to
from campaign.models import Posting, Retyping, Unit, UnitType

NAMES: tuple[str, ...] = ("unit__name", "unit__army__name", "was__name", "type__name")


def stamp(records: Sequence[Retyping]) -> None:
    units = Unit.objects.filter(pk__in=[each.unit_id for each in records])
    domains = dict(units.values_list("pk", "army__domain"))
    for each in records:
        each.domain_id = domains[each.unit_id]


def apply(posting: Posting, records: Sequence[Retyping]) -> None:
    if since := posting.retypings.exclude(unit__type=F("was")).first():
        raise ValidationError(f"{since.unit} has changed type since.")
    units = [Unit(pk=each.unit_id, type_id=each.type_id) for each in records]
    Unit.objects.bulk_update(units, ["type"], batch_size=100)


def effects(record: Retyping) -> Iterator[Effect]:
    yield Sets(Key(Unit, record.unit_id, "type_id"), record.was_id, record.type_id)
    yield from on_the_rosters(Unit, record.unit_id)
    yield from on_the_rosters(UnitType, record.type_id)


def setting(key: Key, was: int, now: int) -> Retyping:
    return Retyping(unit_id=key.pk, was_id=was, type_id=now)


def about(subject: Subject) -> Q:
    return its_own(subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = kept_to(Retyping, about(subject) if subject else Q())
    rows = held_by(made, postings, "unit", "name", army_name(), *NAMES[2:])
    for posting, unit, name, army, was, now in rows:
        text = labelled(name, f"{troop_noun(2, was)} became {troop_noun(2, now)}")
        yield Line(posting, text, unit, (army,))
