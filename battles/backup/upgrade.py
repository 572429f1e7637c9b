"""Older campaign files, brought up to date by the same steps as the database."""

from typing import Any

from msgspec import json

from battles.backup.format import VERSION
from battles.backup.soundness import Unsound
from battles.upgrades import derive_hidden
from battles.upgrades_to_3 import key_captives, link_sightings, state_who_knows
from campaign.display.calendar import days_in
from campaign.models.campaigns import built_in_systems
from campaign.models.roster import new_unit_key
from campaign.upgrades import Row, find_commanders, stamp_records, trace_moves
from campaign.upgrades_to_3 import keep_units_for_life, key_domains, note_the_past, spell_out_months

_NEW_TABLES: tuple[str, ...] = (
    "retypings",
    "defections",
    "archivals",
    "roads",
    "moves",
    "payments",
    "passages",
    "sightings",
)
_NEW_TABLES += ("reminders", "recalls", "pictures", "amendments", "appointments", "photos")
_RENAMED = {
    "unit_types": {"upkeep": "wage"},
    "armies": {"holding": "place"},
    "handovers": {"holding": "place"},
    "battles": {"holding": "site", "holding_name": "site_name"},
}
_NEW_COLUMNS: dict[str, Row] = {
    "domains": {"purse": False},
    "places": {"hidden": False, "income": None, "x": None, "y": None},
    "armies": {"destination": None, "length": 0, "covered": 0, "since": None},
    "units": {"wage": None, "position": None, "note": ""},
    "sessions": {"day": None, "title": "", "words": "", "shared": False, "changed": None},
    "postings": {"day": None},
    "entries": {"due": None},
    "battles": {
        "share_when_posted": False,
        "shown": None,
        "player_dice": "",
        "waiting": {},
        "day": None,
        "disclosed": [],
        "names": {},
    },
}
_NEW_SETTINGS = {
    "sharing": "private",
    "player_dice": "off",
    "payday": 1,
    "recovery_days": None,
    "wounded_share": None,
    "day": None,
    "calendar_kind": "plain",
    "months": "",
    "era": "",
    "day_offset": 0,
}


def upgraded(data: bytes, version: int) -> bytes:
    file = json.decode(data)
    try:
        for step in (_from_version_1, _from_version_2)[version - 1 :]:
            step(file)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Unsound("Something that it refers to is missing or of the wrong kind.") from error
    return json.encode(file | {"version": VERSION})


def _from_version_1(file: dict[str, Any]) -> None:
    derive_hidden(file)
    stamp_records(file)
    find_commanders(file)
    trace_moves(file)
    for unit in file["units"]:
        unit["key"] = new_unit_key()
    file["places"] = file.pop("holdings")
    file["campaign"] |= _NEW_SETTINGS | {"period_days": days_in(file["campaign"]["period"])}
    for battle in file["battles"]:
        del battle["pulse"]
        battle["enemy_figures"] = {True: "exact", False: "rough"}[battle.pop("revealed")]
    for table in _RENAMED.keys() | _NEW_COLUMNS.keys():
        for row in file[table]:
            row |= {new: row.pop(old) for old, new in _RENAMED.get(table, {}).items()}
            row |= _NEW_COLUMNS.get(table, {})
    file |= {table: [] for table in _NEW_TABLES}


def _from_version_2(file: dict[str, Any]) -> None:
    own = file["campaign"]
    own |= {"months": spell_out_months(own["months"]), "past_calendars": [], "leap_every": None}
    own |= {"weekdays": "", "weekday_offset": 0, "paid_yearly": False, "first_payday": None}
    file["reminder_ticks"] = file.pop("recalls")
    file |= {"assignments": [], "mergers": [], "reliances": []}
    for posting in file["postings"]:
        posting["part_of"] = None
    for amendment in file["amendments"]:
        amendment["character"] = None
    keep_units_for_life(file)
    key_captives(file)
    note_the_past(file)
    state_who_knows(file)
    link_sightings(file)
    key_domains(file)
    for domain in file["domains"]:
        domain["linked"] = False
    for battle in file["battles"]:
        battle |= {"hidden": False, "road_from": None, "road_to": None, "road_share": 0}
    file |= {"alliances": [], "pacts": []}
    plain = {"course": [[], 0, []], "siege": None, "blockade": False}
    for row in (*file["armies"], *file["moves"]):
        row |= plain
    for move in file["moves"]:
        move |= {f"was_{name}": value for name, value in plain.items()}
    for payment in file["payments"]:
        payment |= dict.fromkeys(("unit", "army", "place", "character")) | {"told": ""}
    file["notices"] = []
    for unit in file["units"]:
        unit |= {"joins": None, "joins_with": 0, "leaves": None}
    for reminder in file["reminders"]:
        reminder["every"] = None
    for tick in file["reminder_ticks"]:
        tick |= {"was": None, "day": None}
    for place in file["places"]:
        place["note"] = ""
    for session in file["sessions"]:
        session["lines"] = {}
    _add_columns(file)
    _add_messages(file)


def _add_columns(file: dict[str, Any]) -> None:
    file["columns"] = []
    file["campaign"] |= {"systems": built_in_systems(), "game": "", "strength": ""}
    for table in ("unit_types", "units", "armies", "domains", "places"):
        for row in file[table]:
            row["own"] = {}
    for amendment in file["amendments"]:
        amendment |= {"column": None, "by": "", "by_known": ""}


def _add_messages(file: dict[str, Any]) -> None:
    file |= {"messages": [], "waypoints": []}
    file["campaign"]["takes_orders"] = False
    for domain in file["domains"]:
        domain["ready_on"] = None
    for sighting in file["sightings"]:
        sighting["message"] = None
