"""Amendments: a name, a wage or another plain field changes, so that it can be taken back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from campaign.fields.kinds import to_text
from campaign.fields.table import FIELDS
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Amendment, Army, Domain, Entry, Place, Posting, Unit, UnitType

PARTS: dict[str, Any] = {
    "unit": Unit,
    "army": Army,
    "domain": Domain,
    "type": UnitType,
    "place": Place,
}
NAMES: tuple[str, ...] = tuple(f"{part}__name" for part in PARTS)


def amendments(part: str, pk: int, was: Mapping[str, Any], **now: object) -> list[Amendment]:
    """A record for each of these fields in which `was` differs."""
    return [
        Amendment(**{f"{part}_id": pk}, field=field, was=to_text(old), now=to_text(value))
        for field, value in now.items()
        if (old := was[field]) != value
    ]


def arrival(part: str, pk: int, *, was_archived: bool = True) -> Amendment:
    """It is on the rosters after this posting. Taken back, it is archived only if it was."""
    return Amendment(**{f"{part}_id": pk}, field="archived", was=to_text(was_archived), now="")


def _grouped(records: Sequence[Amendment]) -> dict[tuple[str, str], dict[int, Amendment]]:
    groups: dict[tuple[str, str], dict[int, Amendment]] = defaultdict(dict)
    for each in records:
        part = next(name for name in PARTS if getattr(each, f"{name}_id"))
        groups[part, each.field][getattr(each, f"{part}_id")] = each
    return groups


def stamp(records: Sequence[Amendment]) -> None:
    """They already hold both values."""


def apply(posting: Posting, records: Sequence[Amendment]) -> None:
    for (part, field), group in _grouped(records).items():
        model, read = PARTS[part], FIELDS[part][field].kind.from_text
        if field == "archived":
            going = [pk for pk, each in group.items() if each.now]
            model.objects.filter(pk__in=going).exclude(_in_use(part)).update(archived=True)
            model.objects.filter(pk__in=group.keys() - going).update(archived=False)
        else:
            rows = [model(pk=pk, **{field: read(each.now)}) for pk, each in group.items()]
            model.objects.bulk_update(rows, [field], batch_size=100)


def _in_use(part: str) -> Exists:
    """What a posting brought in outlasts its taking back, if it has been put to use since."""
    own = OuterRef("pk")
    if part == "unit":
        sums = Entry.objects.filter(unit=own).values("unit")
        return Exists(sums.annotate(all=Sum("heads") + Sum("wounded")).filter(all__gt=0))
    if part == "type":
        return Exists(Unit.objects.filter(type=own, archived=False))
    return Exists(Army.objects.filter(Q(place=own) | Q(destination=own), archived=False))


def opposites(posting: Posting) -> list[Amendment]:
    """A field that has been changed again since stays as it now is."""
    records = []
    for (part, field), group in _grouped(list(posting.amendments.order_by("pk"))).items():
        present = dict(PARTS[part].objects.filter(pk__in=group).values_list("pk", field))
        records += [
            Amendment(**{f"{part}_id": pk}, field=field, was=each.now, now=each.was)
            for pk, each in group.items()
            if to_text(present[pk]) == each.now
        ]
    return records


def about(subject: Subject) -> QuerySet[Amendment]:
    if isinstance(subject, Unit):
        return Amendment.objects.filter(unit=subject).exclude(field="position")
    if isinstance(subject, Army):
        return Amendment.objects.filter(Q(army=subject) | Q(unit__army=subject))
    return Amendment.objects.filter(domain=subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made, reordered = about(subject) if subject else Amendment.objects.all(), set()
    columns = "field", "was", "now", "unit", "unit__army__name", *NAMES, "unit__type__name"
    rows = held_by(made, postings, *columns)
    for posting, field, was, now, unit, army, *names in rows:
        row = FIELDS[
            next(part for part, name in zip(PARTS, names, strict=False) if name is not None)
        ][field]
        if told := row.told(row.kind.from_text(was), row.kind.from_text(now)):
            yield Line(posting, f"{next(filter(None, names))}: {told}", unit, army or "")
        elif field == "position" and (posting, army) not in reordered:
            reordered.add((posting, army))
            yield Line(posting, f"{army}: units reordered")
