"""A whole campaign as one file, with no accounts, passwords or link tokens."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection
from msgspec import Raw

from battles.backup.format import FORMAT, VERSION, CampaignFile, Settings
from battles.backup.tables import DOCUMENTS, TABLES
from battles.values import storage
from campaign.models import Campaign


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every table as of one moment, while play goes on. `atomic` would take SQLite's write lock."""
    if connection.in_atomic_block:
        yield
        return
    postgresql = connection.vendor == "postgresql"
    connection.cursor().execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if postgresql else "BEGIN")
    try:
        yield
    finally:
        connection.connection.rollback()


def write(campaign: Campaign) -> bytes:
    with _one_moment():
        tables = _tables(campaign)
    own = Settings(*(getattr(campaign, name) for name in Settings.__struct_fields__))
    file = storage.encode(CampaignFile(FORMAT, VERSION, own, **tables))
    if len(file) > settings.MAX_CAMPAIGN_BYTES:
        raise ValidationError(
            f"This campaign is over {settings.MAX_CAMPAIGN_BYTES >> 20} MB, so its file could not "
            "be restored. Back up the whole site instead, with: marchwarden backup"
        )
    return file


def _tables(campaign: Campaign) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    # Armies and characters refer to each other, so every table is numbered first.
    numbers: dict[Any, dict[int | None, int | None]] = {}
    read = []
    for table in TABLES:
        names = table.row.__struct_fields__
        rows = list(table.rows_of(campaign).values_list(*names))
        columns: dict[str, Any] = {name: [row[n] for row in rows] for n, name in enumerate(names)}
        numbers[table.model] = {None: None} | {pk: n for n, pk in enumerate(columns["id"], 1)}
        read.append((table, columns))
    for table, columns in read:
        for name, model in (table.references() | {"id": table.model}).items():
            columns[name] = map(numbers[model].__getitem__, columns[name])
        for name in DOCUMENTS.keys() & columns.keys():
            columns[name] = (Raw(text or "null") for text in columns[name])
        tables[table.name] = list(map(table.row, *columns.values()))
    return tables
