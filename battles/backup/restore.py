"""A campaign file into a new campaign, all or nothing."""

from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from msgspec.structs import asdict

from battles import storage
from battles.backup.format import FORMAT, VERSION, CampaignFile, Header
from battles.backup.soundness import Unsound, check_battles, check_rosters
from battles.backup.tables import DOCUMENTS, TABLES, Table
from battles.backup.upgrade import from_version_1
from campaign.models import Campaign, Membership, Referee

MAX_BACKUP_BYTES = 50 * 2**20


def restore(data: bytes, owner: Referee) -> Campaign:
    if len(data) > MAX_BACKUP_BYTES:
        raise ValidationError(f"A campaign file is at most {MAX_BACKUP_BYTES >> 20} MB.")
    try:
        file = _read(data.removeprefix(b"\xef\xbb\xbf"))
        check_rosters(file)
        with transaction.atomic():
            campaign = Campaign.objects.create(**asdict(file.campaign))
            Membership.objects.create(campaign=campaign, referee=owner, owner=True)
            ids: dict[Any, dict[int, int]] = {}
            for table in TABLES:
                _insert(table, getattr(file, table.name), campaign, ids)
            check_battles(campaign)
            return campaign
    except (msgspec.DecodeError, UnicodeError, Unsound) as error:
        raise ValidationError(f"This file is damaged, so nothing was restored. {error}") from error
    except (RecursionError, IntegrityError, OverflowError) as error:
        raise ValidationError("This file is damaged, so nothing was restored.") from error


def _read(data: bytes) -> CampaignFile:
    stranger = ValidationError("This is not a campaign file that Marchwarden wrote.")
    if not data.lstrip().startswith(b"{"):
        raise stranger
    try:
        header = msgspec.json.decode(data, type=Header)
    except msgspec.ValidationError as error:
        raise stranger from error
    if header.format != FORMAT or header.version < 1:
        raise stranger
    if header.version > VERSION:
        raise ValidationError(
            "This file is from a newer version of Marchwarden. Upgrade, then restore it."
        )
    if header.version == 1:
        data = from_version_1(data)
    return msgspec.json.decode(data, type=CampaignFile, dec_hook=storage.read_amount)


def _insert(
    table: Table, rows: list[Any], campaign: Campaign, ids: dict[Any, dict[int, int]]
) -> None:
    references, made = table.references(), []
    own = {"campaign_id": campaign.pk} if table.path == "campaign" else {}
    for row in rows:
        values = asdict(row) | own
        del values["id"]
        for name, model in references.items():
            target = values.pop(name)
            if model is not table.model:
                values[f"{name}_id"] = _resolve(table, target, ids[model])
        for name in DOCUMENTS.keys() & values.keys():
            absent = name == "aftermath" and bytes(values[name]) == b"null"
            values[name] = "" if absent else storage.write(DOCUMENTS[name](values[name]))
        made.append(table.model(**values))
    table.model.objects.bulk_create(made, batch_size=1000)
    ids[table.model] = {row.id: each.pk for row, each in zip(rows, made, strict=True)}
    if len(ids[table.model]) < len(rows):
        raise Unsound(f"Two of its {table.name} have the same id.")
    # A row that refers to its own table can be tied up only once they all have ids.
    for name in (name for name, model in references.items() if model is table.model):
        tied = [
            (row, each)
            for row, each in zip(rows, made, strict=True)
            if getattr(row, name) is not None
        ]
        for row, each in tied:
            setattr(each, f"{name}_id", _resolve(table, getattr(row, name), ids[table.model]))
        table.model.objects.bulk_update([each for _, each in tied], [name], batch_size=200)


def _resolve(table: Table, target: int | None, known: dict[int, int]) -> int | None:
    if target is not None and target not in known:
        raise Unsound(f"One of its {table.name} refers to something that is not in the file.")
    return None if target is None else known[target]
