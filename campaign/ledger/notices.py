"""Notices: a unit is to join, or to leave, on a day to come."""

from collections.abc import Iterator, Sequence

from django.db.models import Q

from campaign.display.words import labelled, troop_noun
from campaign.groups import grouped
from campaign.ledger.effects import Effect, Key, Needs, Sets, on_the_rosters, replaces, today
from campaign.ledger.past import army_name
from campaign.ledger.records import Line, Subject, held_by, its_own, kept_to
from campaign.models import Army, Notice, Posting, Unit, UnitType

NAMES: tuple[str, ...] = ("name", "unit__name", "army__name", "type__name")
_VERBS = {"joins": "join", "leaves": "leave"}


def stamp(records: Sequence[Notice]) -> None:
    units = Unit.objects.filter(pk__in=[each.unit_id for each in records])
    now = {r[0]: r[1:] for r in units.values_list("pk", "name", "type", "army", "army__domain")}
    for each in records:
        each.name, each.type_id, each.army_id, each.domain_id = now[each.unit_id]


def apply(posting: Posting, records: Sequence[Notice]) -> None:
    for (field, day), own in grouped(records, lambda each: (each.field, each.day)).items():
        Unit.objects.filter(pk__in=[each.unit_id for each in own]).update(**{field: day})


def effects(record: Notice) -> Iterator[Effect]:
    key, day = Key(Unit, record.unit_id, record.field), record.day
    if day is None:
        yield from replaces(key, record.was, None)
        return
    yield Sets(key, record.was, day)
    yield Needs(today(record.posting), lambda now, then: now < day)
    if record.field == "leaves":
        yield from on_the_rosters(Unit, record.unit_id)
    else:
        yield from on_the_rosters(Army, record.army_id)
        yield from on_the_rosters(UnitType, record.type_id)


def setting(key: Key, was: int | None, now: int | None) -> Notice:
    return Notice(unit_id=key.pk, field=key.field, was=was, day=now)


def about(subject: Subject) -> Q:
    return its_own(subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    """When the day comes, the unit's own numbers tell of it."""
    made = kept_to(Notice, about(subject) if subject else Q())
    passing = {each.pk for each in postings if each.kind == "time"}
    columns = "unit", "name", "type__name", army_name(), "field", "day"
    for posting, unit, name, kind, army, field, day in held_by(made, postings, *columns):
        if posting not in passing:
            due, verb = postings[0].campaign.calendar.write(day), _VERBS[field]
            text = f"no longer due to {verb}" if day is None else f"due to {verb} on {due}"
            yield Line(posting, labelled(name, f"{troop_noun(2, kind)} {text}"), unit, (army,))
