"""A campaign file into a new campaign, all or nothing.

On SQLite nobody else can write while it is inserted, so `check` does all that can be done first.
"""

from typing import NamedTuple

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from msgspec.structs import asdict

from battles.backup import rows
from battles.backup.faults import in_plain_words
from battles.backup.format import FORMAT, VERSION, CampaignFile, Header
from battles.backup.soundness import (
    Unsound,
    check_messages,
    check_pictures,
    check_rosters,
    check_stored_battles,
)
from battles.backup.upgrade import upgraded
from battles.values import storage
from campaign.models import Campaign, Membership, Referee

_DAMAGED = "This file is damaged, so nothing was restored."


class Checked(NamedTuple):
    """Unsaved, and to be inserted only once."""

    campaign: Campaign
    tables: list[rows.Unsaved]


def restore(data: bytes, owner: Referee) -> Campaign:
    return insert(check(data), owner)


def check(data: bytes) -> Checked:
    """Runs no query, and so takes no lock."""
    if len(data) > settings.MAX_CAMPAIGN_BYTES:
        raise ValidationError(f"A campaign file is at most {settings.MAX_CAMPAIGN_BYTES >> 20} MB.")
    try:
        file = _read(data.removeprefix(b"\xef\xbb\xbf"))
        check_rosters(file)
        campaign = Campaign(**asdict(file.campaign))
        tables = rows.prepare(file, campaign)
        check_messages(file)
        check_stored_battles(file)
        pictures = file.pictures
        # Or the text, which battles point into, would be held while the largest is decoded.
        del data, file
        check_pictures(pictures)
    except (msgspec.DecodeError, UnicodeError, Unsound) as error:
        raise ValidationError(f"{_DAMAGED} {in_plain_words(error)}") from error
    except (RecursionError, OverflowError) as error:
        raise ValidationError(_DAMAGED) from error
    return Checked(campaign, tables)


def insert(checked: Checked, owner: Referee) -> Campaign:
    try:
        with transaction.atomic():
            checked.campaign.save()
            Membership.objects.create(campaign=checked.campaign, referee=owner, owner=True)
            rows.insert(checked.tables)
            return checked.campaign
    except IntegrityError as error:  # the database has the last word on its constraints
        raise ValidationError(_DAMAGED) from error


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
    if header.version < VERSION:
        data = upgraded(data, header.version)
    return msgspec.json.decode(data, type=CampaignFile, dec_hook=storage.read_amount)
