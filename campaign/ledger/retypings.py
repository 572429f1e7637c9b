"""Retypings: a unit becomes another type of troops."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import F, QuerySet

from campaign.display.words import labelled, troop_noun
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Army, Posting, Retyping, Unit

NAMES: tuple[str, ...] = ("unit__name", "unit__army__name", "was__name", "type__name")


def stamp(records: Sequence[Retyping]) -> None:
    units = Unit.objects.filter(pk__in=[each.unit_id for each in records])
    domains = dict(units.values_list("pk", "army__domain"))
    for each in records:
        each.domain_id = domains[each.unit_id]


def apply(posting: Posting, records: Sequence[Retyping]) -> None:
    if since := posting.retypings.exclude(unit__type=F("was")).first():
        raise ValidationError(f"{since.unit} has changed type since. Take that back first.")
    units = [Unit(pk=each.unit_id, type_id=each.type_id) for each in records]
    Unit.objects.bulk_update(units, ["type"], batch_size=100)


def opposites(posting: Posting) -> list[Retyping]:
    return [
        Retyping(unit_id=r.unit_id, was_id=r.type_id, type_id=r.was_id)
        for r in posting.retypings.all()
    ]


def about(subject: Subject) -> QuerySet[Retyping]:
    path = (
        "unit"
        if isinstance(subject, Unit)
        else "unit__army"
        if isinstance(subject, Army)
        else "domain"
    )
    return Retyping.objects.filter(**{path: subject})


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = held_by(Retyping.objects.all(), postings, "unit", *NAMES)
    for posting, unit, name, army, was, now in made:
        text = labelled(name, f"{troop_noun(2, was)} became {troop_noun(2, now)}")
        yield Line(posting, text, unit, army)
