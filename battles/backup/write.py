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
        rows = [list(row) for row in table.rows_of(campaign).values_list(*names)]
        numbers[table.model] = {None: None} | {row[0]: n for n, row in enumerate(rows, 1)}
        references = table.references() | {"id": table.model}
        for column, name in enumerate(names):
            for row in rows if name in references else ():
                row[column] = numbers[references[name]][row[column]]
            for row in rows if name in DOCUMENTS else ():
                row[column] = Raw(row[column] or "null")
        tables[table.name] = [table.row(*row) for row in rows]
    return tables
