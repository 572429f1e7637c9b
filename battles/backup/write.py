"""A whole campaign as one file, with no accounts, passwords or link tokens."""

from typing import Any

from django.db import connection, transaction
from msgspec import Raw

from battles import storage
from battles.backup.format import FORMAT, VERSION, CampaignFile, Settings
from battles.backup.tables import DOCUMENTS, TABLES
from campaign.models import Campaign


def write(campaign: Campaign) -> bytes:
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        if outermost and connection.vendor == "postgresql":
            # Every table as of one moment, even while a battle is being played.
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        tables = _tables(campaign)
    settings = Settings(*(getattr(campaign, name) for name in Settings.__struct_fields__))
    return storage.encode(CampaignFile(FORMAT, VERSION, settings, **tables))


def _tables(campaign: Campaign) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    numbers: dict[Any, dict[int | None, int | None]] = {}
    for table in TABLES:
        names = table.row.__struct_fields__
        rows = table.rows_of(campaign).values_list(*names)
        columns: dict[str, Any] = {name: [row[n] for row in rows] for n, name in enumerate(names)}
        numbers[table.model] = {None: None} | {pk: n for n, pk in enumerate(columns["id"], 1)}
        for name, model in (table.references() | {"id": table.model}).items():
            columns[name] = map(numbers[model].__getitem__, columns[name])
        for name in DOCUMENTS.keys() & columns.keys():
            columns[name] = (Raw(text or "null") for text in columns[name])
        tables[table.name] = list(map(table.row, *columns.values()))
    return tables
