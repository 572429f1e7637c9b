"""The campaign file, version 2. docs/backup-format.md describes it; change them together.

An `id` numbers a row within its own table of this file, and other rows refer to it by that.
"""

import datetime as dt
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct

from rules.house import CasualtyMethod, DodgeSave, MoraleCheck
from rules.values import MAX_HEADS, Frozen, Key

FORMAT = "marchwarden campaign"
VERSION = 2


def _text(most: int) -> Meta:
    return Meta(max_length=most, pattern=r"\A[^\x00]*\Z")


Name = Annotated[str, _text(100)]
Word = Annotated[str, _text(20)]
Line = Annotated[str, _text(300)]
Prose = Annotated[str, _text(20_000)]
Slug = Annotated[str, Meta(pattern=r"\A[0-9a-f]{10}\Z")]
Small = Annotated[int, Meta(ge=0, le=100)]
Change = Annotated[int, Meta(ge=-MAX_HEADS, le=MAX_HEADS)]
Revision = Annotated[int, Meta(ge=0, le=10**8)]
Moment = Annotated[dt.datetime, Meta(tz=True)]
Status = Literal["", "free", "captive", "dead"]


class Header(Struct):
    format: str
    version: int


class Settings(Frozen, frozen=True):
    name: Name
    description: Prose
    coin: Word
    period: Word
    casualties: CasualtyMethod
    morale: MoraleCheck
    morale_target: Small
    dodge: DodgeSave
    encounters: Prose


class Row(Frozen, frozen=True):
    id: int


class Archivable(Row, frozen=True):
    name: Name
    archived: bool


class Described(Archivable, frozen=True):
    hidden: bool
    description: Prose
    note: Prose


class UnitType(Archivable, frozen=True):
    other_names: Line
    value: Fraction
    worth: Fraction
    upkeep: Fraction | None


class Domain(Described, frozen=True):
    colour: Word
    players: bool


class Holding(Archivable, frozen=True):
    domain: int
    defence: Fraction
    stronghold: bool


class Army(Described, frozen=True):
    domain: int
    commander: Name
    morale: Small
    holding: int | None


class Unit(Archivable, frozen=True):
    army: int
    type: int
    hidden: bool


class Character(Described, frozen=True):
    player: bool
    dodge: Small
    army: int | None
    status: Status
    captor: int | None


class GameSession(Row, frozen=True):
    number: Annotated[int, Meta(ge=0, le=100_000)]
    date: dt.date
    world_date: Name
    note: Prose


class Posting(Row, frozen=True):
    key: Annotated[str, _text(64)]
    kind: Word
    reason: Line
    session: int | None
    battle: Annotated[str, Meta(pattern=r"\A([0-9a-f]{10})?\Z")]
    reverses: int | None
    posted: Moment


class Captives(Row, frozen=True):
    type: Name
    unit: int | None
    captor: int | None


class Entry(Row, frozen=True):
    posting: int
    unit: int | None
    captives: int | None
    heads: Change
    wounded: Change
    type: int | None
    domain: int | None


class Fate(Row, frozen=True):
    posting: int
    character: int
    was: Status
    was_held_by: int | None
    status: Status
    captor: int | None
    army: int | None
    domain: int | None


class Retyping(Row, frozen=True):
    posting: int
    unit: int
    was: int
    type: int
    domain: int


class Defection(Row, frozen=True):
    posting: int
    army: int
    giver: int
    taker: int


class Archival(Row, frozen=True):
    posting: int
    domain: int
    army: int | None
    archived: bool


class Handover(Row, frozen=True):
    posting: int
    holding: int
    giver: int
    taker: int


class Battle(Row, frozen=True):
    slug: Slug
    session: int | None
    holding: int | None
    holding_name: Name
    system: Word
    rehearsal: bool
    archived: bool
    matchup: Annotated[str, _text(250)]
    setup: Raw
    aftermath: Raw
    status: Literal["open", "decided", "posted"]
    revision: Revision
    changed: Moment
    title: Name
    place: Name
    date: dt.date
    world_date: Name
    description: Prose
    closing: Prose
    note: Prose
    shared: bool
    revealed: bool
    players_side: Literal["", "first", "second", "neither"]
    overrides: dict[Key, bool]
    disclosed: list[tuple[Key, Key]]
    chances: Annotated[list[Annotated[float, Meta(ge=0, le=1)]], Meta(max_length=2)]


class Step(Row, frozen=True):
    battle: int
    revision: Revision
    events: Raw
    struck: bool
    resolved: bool
    note: Annotated[str, _text(2000)]
    private: bool


class Participant(Row, frozen=True):
    battle: int
    key: Key
    unit: int | None
    army: int | None
    domain: int | None
    character: int | None


class CampaignFile(Frozen, frozen=True):
    """Each table refers only to those above it, and a posting to earlier postings."""

    format: str
    version: int
    campaign: Settings
    unit_types: list[UnitType]
    domains: list[Domain]
    holdings: list[Holding]
    armies: list[Army]
    units: list[Unit]
    characters: list[Character]
    sessions: list[GameSession]
    postings: list[Posting]
    captives: list[Captives]
    entries: list[Entry]
    fates: list[Fate]
    handovers: list[Handover]
    retypings: list[Retyping]
    defections: list[Defection]
    archivals: list[Archival]
    battles: list[Battle]
    steps: list[Step]
    participants: list[Participant]
