"""A whole campaign as one file, with no accounts, passwords or link tokens."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import F
from msgspec import Raw

from battles.backup.format import FORMAT, VERSION, CampaignFile, Settings
from battles.backup.tables import COURSES, DOCUMENTS, TABLES, Table
from battles.values import storage
from campaign.ledger.posting import at_one_moment
from campaign.models import Campaign, Picture, Place
from campaign.packing import embedding, placeholder
from campaign.pictures.streams import Stream, stream


def write(campaign: Campaign) -> bytes:
    return b"".join(streamed(campaign).chunks)


def streamed(campaign: Campaign) -> Stream:
    campaign, rows = at_one_moment(campaign, _read)
    own = Settings(*(getattr(campaign, name) for name in Settings.__struct_fields__))
    text = storage.encode(CampaignFile(FORMAT, VERSION, own, **_numbered(rows)))
    file = stream(campaign, embedding(text))
    if file.size > settings.MAX_CAMPAIGN_BYTES:
        raise ValidationError(
            f"This campaign is over {settings.MAX_CAMPAIGN_BYTES >> 20} MB, so its file could not "
            "be restored. Back up the whole site instead, with: marchwarden backup"
        )
    return file


def _read(campaign: Campaign) -> tuple[Campaign, list[list[Any]]]:
    tables = (t.rows_of(campaign).values_list(*_columns(t)) for t in TABLES)
    return campaign, list(map(list, tables))


def _columns(table: Table) -> list[Any]:
    """A picture's bytes are left until they are sent, and its key keeps their place."""
    later = {"content": F("key")} if table.model is Picture else {}
    return [later.get(name, name) for name in table.row.__struct_fields__]


def _numbered(stored: list[list[Any]]) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    # Armies and characters refer to each other, so every table is numbered first.
    numbers: dict[Any, dict[int | None, int | None]] = {}
    read = []
    for table, rows in zip(TABLES, stored, strict=True):
        names = table.row.__struct_fields__
        columns: dict[str, Any] = {name: [row[n] for row in rows] for n, name in enumerate(names)}
        numbers[table.model] = {None: None} | {pk: n for n, pk in enumerate(columns["id"], 1)}
        read.append((table, columns))
    for table, columns in read:
        for name, model in (table.references() | {"id": table.model}).items():
            columns[name] = map(numbers[model].__getitem__, columns[name])
        for name in columns.keys() & COURSES:
            columns[name] = [each.renumbered(numbers[Place].__getitem__) for each in columns[name]]
        for name in DOCUMENTS.keys() & columns.keys():
            columns[name] = (Raw(text or "null") for text in columns[name])
        if table.model is Picture:
            columns["content"] = map(placeholder, columns["content"])
        tables[table.name] = list(map(table.row, *columns.values()))
    return tables
