"""Amendments: a name, a wage or another plain field changes, so that it can be taken back."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from django.db.models import OuterRef, Q

from campaign import hiding, pins
from campaign.amounts import signed_amount
from campaign.display.words import number
from campaign.fields.kinds import change, to_text
from campaign.fields.own import PREFIX, is_own, shifted
from campaign.fields.table import FIELDS
from campaign.groups import grouped
from campaign.ledger.effects import Effect, Key, Sets, on_the_rosters, replaces
from campaign.ledger.past import army_name
from campaign.ledger.records import Line, Subject, archiving_verb, held_by, kept_to
from campaign.models import (
    Amendment,
    Army,
    Character,
    Column,
    Domain,
    Place,
    Posting,
    Unit,
    UnitType,
)
from campaign.readers import names_by_key

PARTS: dict[str, Any] = {
    "unit": Unit,
    "army": Army,
    "domain": Domain,
    "type": UnitType,
    "place": Place,
    "character": Character,
    "column": Column,  # last, since the change of a cell names its column too
}
PART_OF = {model: part for part, model in PARTS.items()}
NAMES: tuple[str, ...] = (*(f"{part}__name" for part in PARTS), "was")
_NOUNS = {
    "type": "a unit type",
    "place": "a place",
    "character": "a character",
    "column": "a column",
}


def key_of(record: Amendment) -> Key:
    part = next(name for name in PARTS if getattr(record, f"{name}_id"))
    return Key(PARTS[part], getattr(record, f"{part}_id"), record.field)


def _read(key: Key, text: str) -> Any:
    if is_own(key.field):
        return text
    return FIELDS[PART_OF[key.model]][key.field].kind.from_text(text)


def stamp(records: Sequence[Amendment]) -> None:
    """They already hold both values."""


def apply(posting: Posting, records: Sequence[Amendment]) -> None:
    values = {(key := key_of(each)): _read(key, each.now) for each in records}
    if cells := {key: values.pop(key) for key in list(values) if is_own(key.field)}:
        _fill_cells(cells)
        column = Column.objects.filter(campaign=posting.campaign_id, key=OuterRef("field"))
        posting.amendments.filter(field__startswith=PREFIX).update(column=column.values("pk"))
    for key in [key for key in values if key.field == "pin"]:
        x, y = pins.from_text(values.pop(key))
        values |= {key._replace(field="x"): x, key._replace(field="y"): y}
    for (model, field), keys in grouped(values, lambda key: (key.model, key.field)).items():
        if len(alike := {values[key] for key in keys}) == 1:
            model.objects.filter(pk__in=[key.pk for key in keys]).update(**{field: alike.pop()})
        else:
            rows = [model(pk=key.pk, **{field: values[key]}) for key in keys]
            model.objects.bulk_update(rows, [field], batch_size=100)
    if back := [k.pk for k, now in values.items() if k[::2] == (Unit, "archived") and not now]:
        _keep_ids_apart(posting.campaign_id, back)


def _fill_cells(cells: dict[Key, str]) -> None:
    for model, keys in grouped(cells, lambda key: key.model).items():
        rows = model.objects.only("own").in_bulk({key.pk for key in keys})
        for key in keys:
            rows[key.pk].own[key.field] = cells[key]
        for row in rows.values():
            row.own = {name: text for name, text in row.own.items() if text}
        model.objects.bulk_update(rows.values(), ["own"], batch_size=100)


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
    column = record.column_id if is_own(key.field) else None
    return [
        Sets(key, was, now, signed_amount(record.by) if column else None),
        *on_the_rosters(key.model, key.pk),
        *on_the_rosters(Column, column),
    ]


def setting(key: Key, was: object, now: object) -> Amendment:
    whose = {f"{PART_OF[key.model]}_id": key.pk}
    return Amendment(**whose, field=key.field, was=to_text(was), now=to_text(now))


def shift(row: Army | Place, column: str, by: Fraction, known: Fraction | None = None) -> Amendment:
    """A store rises or falls. Its own players know of all of that, or else of the part `known`."""
    was = row.own.get(column, "")
    record = setting(Key(type(row), row.pk, column), was, shifted(was, by))
    record.by, record.by_known = number(by), "" if known is None or known == by else number(known)
    return record


def about(subject: Subject) -> Q:
    if isinstance(subject, Unit):
        return Q(unit=subject) & ~Q(field="position")
    return Q(in_army=subject) if isinstance(subject, Army) else Q(in_domain=subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made, reordered = kept_to(Amendment, about(subject) if subject else Q()), set()
    kinds = {posting.pk: posting.kind for posting in postings}
    domains = cache(lambda: names_by_key(postings[0].campaign_id))
    columns = cache(lambda: _column_names(postings[0].campaign_id))
    of_units = "unit", "unit_name", "unit_type__name", army_name("in_army")
    others = [part for part in PARTS if part != "unit"]
    names = (army_name() if part == "army" else f"{part}__name" for part in others)
    rows = held_by(made, postings, "field", "was", "now", *of_units, *names)
    for posting, field, was, now, unit, unit_name, troop_type, army, *each in rows:
        if is_own(field) and was == now:  # a store that was empty already
            continue
        named = ((p, n) for p, n in zip(others, each, strict=True) if n is not None)
        part, name = ("unit", unit_name) if unit else next(named)
        if field != "position":
            if is_own(field):
                text = f"{name or troop_type}: {change(each[-1], was, now)}"
            elif field == "name":
                text = _renaming(troop_type, was, now)
            elif field == "falls_by":
                sources = (columns().get(key, key) for key in (was, now))
                text = f"{name}: {FIELDS[part][field].told(*sources)}"
            elif field == "hidden":
                chosen = hiding.from_text(now)
                text = f"{name or troop_type}: "
                text += hiding.in_words(chosen, domains() if hiding.told(chosen) else {})
            else:
                text = _told(part, name or troop_type, field, was, now, kinds[posting])
            if unit:
                yield Line(posting, text, unit, (army,), sets=(unit, field))
            else:
                yield Line(posting, text, first=field == "archived" and not now)
        # A unit that goes to another army only loses its place.
        elif (was if kinds[posting] == "reversal" else now) and (posting, army) not in reordered:
            reordered.add((posting, army))
            yield Line(posting, f"{army}: units reordered")


def _column_names(campaign: int) -> dict[str, str]:
    return dict(Column.objects.filter(campaign=campaign).values_list("key", "name"))


def _renaming(troop_type: str, was: str, now: str) -> str:
    if was and now:
        return f"“{was}” renamed “{now}”"
    return f"{troop_type} named “{now}”" if now else f"{troop_type} no longer named “{was}”"


def _told(part: str, name: str, field: str, was: str, now: str, posting_kind: str) -> str:
    if field != "archived":
        row = FIELDS[part][field]
        return f"{name}: {row.told(row.kind.from_text(was), row.kind.from_text(now))}"
    verb = archiving_verb(bool(now), posting_kind)
    return (
        f"{name} added as {_NOUNS[part]}"
        if verb == "added" and part in _NOUNS
        else f"{name} {verb}"
    )
