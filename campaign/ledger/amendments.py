"""Amendments: a name, a wage or another plain field changes, so that it can be taken back."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from campaign.fields.kinds import to_text
from campaign.fields.table import FIELDS
from campaign.groups import grouped
from campaign.ledger.effects import Effect, Key, Sets, on_the_rosters, replaces
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Amendment, Army, Character, Domain, Place, Posting, Unit, UnitType

PARTS: dict[str, Any] = {
    "unit": Unit,
    "army": Army,
    "domain": Domain,
    "type": UnitType,
    "place": Place,
    "character": Character,
}
PART_OF = {model: part for part, model in PARTS.items()}
NAMES: tuple[str, ...] = tuple(f"{part}__name" for part in PARTS)


def key_of(record: Amendment) -> Key:
    part = next(name for name in PARTS if getattr(record, f"{name}_id"))
    return Key(PARTS[part], getattr(record, f"{part}_id"), record.field)


def _read(key: Key, text: str) -> Any:
    return FIELDS[PART_OF[key.model]][key.field].kind.from_text(text)


def stamp(records: Sequence[Amendment]) -> None:
    """They already hold both values."""


def apply(posting: Posting, records: Sequence[Amendment]) -> None:
    values = {(key := key_of(each)): _read(key, each.now) for each in records}
    for (model, field), keys in grouped(values, lambda key: (key.model, key.field)).items():
        if len(alike := {values[key] for key in keys}) == 1:
            model.objects.filter(pk__in=[key.pk for key in keys]).update(**{field: alike.pop()})
        else:
            rows = [model(pk=key.pk, **{field: values[key]}) for key in keys]
            model.objects.bulk_update(rows, [field], batch_size=100)
    if back := [k.pk for k, now in values.items() if k[::2] == (Unit, "archived") and not now]:
        _keep_ids_apart(posting.campaign_id, back)


def _keep_ids_apart(campaign: int, back: list[int]) -> None:
    """An import may have given another unit its id meanwhile, and downloads now name that one."""
    others = Unit.objects.filter(campaign=campaign, archived=False).exclude(pk__in=back)
    returning = Unit.objects.filter(pk__in=back)
    taken = set(others.filter(key__in=returning.values("key")).values_list("key", flat=True))
    twins = []
    for pk, key in returning.order_by("-pk").values_list("pk", "key"):
        twins += [Unit(pk=pk)] if key in taken else []  # each comes with a new id
        taken.add(key)
    Unit.objects.bulk_update(twins, ["key"], batch_size=100)


def effects(record: Amendment) -> list[Effect]:
    key = key_of(record)
    was, now = _read(key, record.was), _read(key, record.now)
    if key.field == "archived":
        return replaces(key, was, now)
    # A secret outlives the taking back of whatever made its row, which may well be made again.
    if key.field == "position" or (key.field == "hidden" and now):
        return [Sets(key, was, now)]
    return [Sets(key, was, now), *on_the_rosters(key.model, key.pk)]


def setting(key: Key, was: object, now: object) -> Amendment:
    whose = {f"{PART_OF[key.model]}_id": key.pk}
    return Amendment(**whose, field=key.field, was=to_text(was), now=to_text(now))


def about(subject: Subject) -> QuerySet[Amendment]:
    if isinstance(subject, Unit):
        return Amendment.objects.filter(unit=subject).exclude(field="position")
    if isinstance(subject, Army):
        return Amendment.objects.filter(
            Q(army=subject) | Q(unit__army=subject) | Q(character__army=subject)
        )
    return Amendment.objects.filter(Q(domain=subject) | Q(character__army__domain=subject))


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
