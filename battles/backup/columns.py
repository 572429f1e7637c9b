"""A file's tables as the database takes them, so that inserting has only to supply the ids.

`bulk_create` would do all of this work while it held the lock, and more slowly.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db import connection, connections
from django.db.models import F, Field, UniqueConstraint
from msgspec import Raw

from battles.backup.format import CampaignFile
from battles.backup.soundness import require
from battles.backup.tables import DOCUMENTS, TABLES, Table
from battles.values import storage
from campaign.models import Campaign


class Prepared(NamedTuple):
    model: Any
    rows: int
    # By field, without the id. A reference is a place in the table that it refers to.
    columns: dict[Field, list[Any]]


def prepare(file: CampaignFile) -> list[Prepared]:
    places: dict[Any, dict[int | None, int | None]] = {}
    for table in TABLES:
        rows = getattr(file, table.name)
        own = {row.id: place for place, row in enumerate(rows)}
        require(len(own) == len(rows), f"Two of its {table.name} have the same id.")
        places[table.model] = {None: None} | own
    return [_prepare(table, getattr(file, table.name), places) for table in TABLES]


def _prepare(table: Table, rows: list[Any], places: dict[Any, dict[Any, Any]]) -> Prepared:
    database, columns = connections["default"], dict[Field, list[Any]]()
    for field in table.model._meta.concrete_fields:
        if field.primary_key:
            continue
        if field.related_model is Campaign:
            columns[field] = [0] * len(rows)
            continue
        values = [getattr(row, field.name) for row in rows]
        if field.is_relation:
            require(
                places[field.related_model].keys() >= set(values),
                f"One of its {table.name} refers to something that is not in the file.",
            )
            columns[field] = [places[field.related_model][value] for value in values]
            continue
        if field.name in DOCUMENTS:
            values = [_document(field, value) for value in values]
        columns[field] = [field.get_db_prep_save(value, database) for value in values]
    for fields in _unique_together(table.model):
        keys = [key for key in zip(*(columns[f] for f in fields), strict=True) if None not in key]
        require(len(set(keys)) == len(keys), f"Two of its {table.name} are the same one.")
    return Prepared(table.model, len(rows), columns)


def _document(field: Field, raw: Raw) -> str:
    if field.blank and bytes(raw) == b"null":
        return ""
    return storage.write(DOCUMENTS[field.name](raw))


def _unique_together(model: Any) -> Iterator[list[Field]]:
    meta = model._meta
    yield from ([f] for f in meta.concrete_fields if f.unique and not f.primary_key)
    for each in meta.constraints:
        if isinstance(each, UniqueConstraint) and not each.condition:
            parts: list[Any] = [*map(F, each.fields), *each.expressions]
            if all(isinstance(part, F) for part in parts):
                yield [meta.get_field(part.name) for part in parts]


def insert(tables: Sequence[Prepared], campaign: Campaign) -> None:
    """Call it in a transaction, in which references are not checked until the end."""
    ids: dict[Any, Sequence[int]] = {table.model: _new_ids(table) for table in tables}
    ids[Campaign] = [campaign.pk]
    for table in tables:
        columns: dict[str, Iterable[Any]] = {"id": ids[table.model]}
        for field, values in table.columns.items():
            if field.is_relation:
                known = ids[field.related_model]
                values = [None if place is None else known[place] for place in values]
            columns[str(field.column)] = values
        _write(table.model._meta.db_table, columns)


def _new_ids(table: Prepared) -> Sequence[int]:
    name = table.model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
                [name, table.rows],
            )
            return sorted(pk for (pk,) in cursor.fetchall())
        # Nobody else can take them: the transaction holds SQLite's one lock.
        cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [name])
        (last,) = cursor.fetchone()
        return range(last + 1, last + 1 + table.rows)


def _write(table: str, columns: dict[str, Iterable[Any]]) -> None:
    quote, rows = connection.ops.quote_name, zip(*columns.values(), strict=True)
    target = f"{quote(table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            blanks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({blanks})", list(rows))
