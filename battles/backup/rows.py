"""A file's tables as unsaved rows, so that only inserting them needs the transaction."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from django.db.models import F, Field, Model, UniqueConstraint
from msgspec import json

from battles.backup.format import CampaignFile
from battles.backup.soundness import require
from battles.backup.tables import COURSES, DOCUMENTS, TABLES, Table
from campaign.models import Campaign, Picture, Place
from campaign.position import Course

_BATCH = 500


class Unsaved(NamedTuple):
    model: Any
    rows: list[Model]
    # By field, each row that refers to another, with that other.
    references: dict[Field, list[tuple[Model, Model]]]
    places: dict[int, Model]  # by their ids in the file


def prepare(file: CampaignFile, campaign: Campaign) -> list[Unsaved]:
    by_id: dict[Any, dict[int, Model]] = {}
    for table in TABLES:
        rows = getattr(file, table.name)
        by_id[table.model] = _instances(table, rows)
        require(
            len(by_id[table.model]) == len(rows),
            f"Two of its {table.noun} have the same id.",
        )
        for names in _unique_together(table.model):
            keys = [tuple(getattr(row, name) for name in names) for row in rows]
            keys = [key for key in keys if None not in key]
            require(
                len(set(keys)) == len(keys),
                f"Two of its {table.noun} are the same one.",
            )
    return [_linked(table, getattr(file, table.name), by_id, campaign) for table in TABLES]


def _instances(table: Table, rows: list[Any]) -> dict[int, Model]:
    fields = [f for f in table.model._meta.concrete_fields if not (f.primary_key or f.is_relation)]
    return {
        row.id: table.model(**{f.name: _stored(f, getattr(row, f.name)) for f in fields})
        for row in rows
    }


def _stored(field: Field, value: Any) -> Any:
    if field.name in DOCUMENTS:
        if field.blank and bytes(value) == b"null":
            return ""
        DOCUMENTS[field.name](value)  # only to check it: it is kept as its release wrote it
        return json.format(bytes(value), indent=-1).decode()
    if field.name in COURSES:
        return Course.of(*value)
    # A moment at the very end of the calendar overflows here, and not in the database.
    return value.astimezone(UTC) if isinstance(value, datetime) else value


def _unique_together(model: Any) -> Iterator[list[str]]:
    """Without the campaign, which is the same for every row."""
    meta = model._meta
    yield from ([f.name] for f in meta.concrete_fields if f.unique and not f.primary_key)
    for each in meta.constraints:
        if isinstance(each, UniqueConstraint) and not each.condition:
            parts: list[Any] = [*map(F, each.fields), *each.expressions]
            if all(isinstance(part, F) for part in parts):
                yield [part.name for part in parts if part.name != "campaign"]


def _linked(
    table: Table, rows: list[Any], by_id: dict[Any, dict[int, Model]], campaign: Campaign
) -> Unsaved:
    own, references = by_id[table.model], dict[Field, list[tuple[Model, Model]]]()
    for field in table.model._meta.concrete_fields:
        if field.related_model is Campaign:
            references[field] = [(row, campaign) for row in own.values()]
        elif field.is_relation:
            ids = {row.id: n for row in rows if (n := getattr(row, field.name)) is not None}
            others = by_id[field.related_model]
            require(
                others.keys() >= set(ids.values()),
                f"One of its {table.noun} refers to something that is not in the file.",
            )
            references[field] = [(own[row], others[other]) for row, other in ids.items()]
    return Unsaved(table.model, list(own.values()), references, by_id[Place])


def insert(tables: list[Unsaved]) -> None:
    """In the file's order. A reference to the same table or a later one is set afterwards."""
    saved, afterwards = {Campaign}, []
    for model, rows, references, places in tables:
        _renumber_courses(rows, places)
        for field, pairs in references.items():
            if field.related_model in saved:
                _refer(field, pairs)
            else:
                afterwards.append((model, field, pairs))
        # A statement holds several copies of its pictures.
        model.objects.bulk_create(rows, 1 if model is Picture else _BATCH)
        saved.add(model)
    for model, field, pairs in afterwards:
        _refer(field, pairs)
        model.objects.bulk_update([row for row, _ in pairs], [field.name], _BATCH)


def _renumber_courses(rows: list[Model], places: dict[int, Model]) -> None:
    for name in (name for name in COURSES if rows and hasattr(rows[0], name)):
        for row in rows:
            setattr(row, name, getattr(row, name).renumbered(lambda number: places[number].pk))


def _refer(field: Field, pairs: list[tuple[Model, Model]]) -> None:
    for row, other in pairs:
        setattr(row, field.attname, other.pk)
