"""Older campaign files, brought up to date by the same steps as the database."""

from msgspec import json

from battles.backup.soundness import Unsound
from battles.upgrades import derive_hidden
from campaign.upgrades import stamp_records


def from_version_1(data: bytes) -> bytes:
    file = json.decode(data)
    try:
        derive_hidden(file)
        stamp_records(file)
        for battle in file["battles"]:
            del battle["pulse"]
            battle["disclosed"] = []
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Unsound("Something that it refers to is missing or of the wrong kind.") from error
    return json.encode(file | {"version": 2, "retypings": [], "defections": [], "archivals": []})
