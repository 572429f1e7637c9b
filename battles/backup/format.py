"""The campaign file, version 3. docs/backup-format.md describes it; change them together.

An `id` numbers a row within its own table of this file, and other rows refer to it by that.
"""

import datetime as dt
from fractions import Fraction
from typing import Annotated, Any, Literal, TypedDict

from msgspec import Meta, Raw, Struct

from campaign.display.calendar import MAX_DAY
from campaign.display.months import MAX_LEAP_EVERY, MAX_WEEKDAYS_TEXT
from campaign.ledger.payments import BACK_PAY
from campaign.models.messages import MAX_WORDS
from campaign.time.due import KINDS
from rules.house import CasualtyMethod, DodgeSave, MoraleCheck
from rules.values import MAX_HEADS, Frozen, Key

FORMAT = "marchwarden campaign"
VERSION = 3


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
Day = Annotated[int, Meta(ge=-MAX_DAY * 2, le=MAX_DAY * 2)]
Days = Annotated[int, Meta(ge=0, le=MAX_DAY)]
Share = Annotated[float, Meta(ge=0, le=1)]
Purpose = Annotated[str, Meta(pattern=rf"\A(?:{'|'.join(KINDS)}|{BACK_PAY})?\Z")]
DomainKey = Annotated[str, Meta(pattern=r"\Ad[a-z0-9]{8}\Z")]
ColumnKey = Annotated[str, Meta(pattern=r"\Aown_[a-z0-9]{8}\Z")]
ColumnOrNone = Annotated[str, Meta(pattern=r"\A(own_[a-z0-9]{8})?\Z")]
Cells = dict[ColumnKey, Name]
Hidden = bool | Annotated[tuple[DomainKey, ...], Meta(min_length=1, max_length=1000)]
CalendarKind = Literal["plain", "gregorian", "own"]
LeapEvery = Annotated[int, Meta(ge=2, le=MAX_LEAP_EVERY)]
# The point that its leg began at, the days from there back to its place, and its later legs.
Course = tuple[tuple[tuple[int, Fraction], ...], Days, tuple[tuple[int, Days], ...]]
Status = Literal["free", "captive", "dead"]


class Header(Struct):
    format: str
    version: int


class PastCalendar(TypedDict):
    until: Day
    kind: CalendarKind
    months: Prose
    leap_every: LeapEvery | None
    offset: Day


class Settings(Frozen, frozen=True):
    name: Name
    description: Prose
    coin: Word
    period: Word
    period_days: Annotated[int, Meta(ge=1, le=1000)] | None
    paid_yearly: bool
    payday: Day
    first_payday: Day | None
    recovery_days: Days | None
    wounded_share: Small | None
    day: Day | None
    calendar_kind: CalendarKind
    months: Prose
    era: Word
    day_offset: Day
    leap_every: LeapEvery | None
    weekdays: Annotated[str, _text(MAX_WEEKDAYS_TEXT)]
    weekday_offset: Annotated[int, Meta(ge=0, le=MAX_WEEKDAYS_TEXT)]
    past_calendars: list[PastCalendar]
    systems: Annotated[list[Key], Meta(min_length=1, max_length=10)]
    game: Name
    strength: Annotated[str, Meta(max_length=12)]
    casualties: CasualtyMethod
    morale: MoraleCheck
    morale_target: Small
    dodge: DodgeSave
    encounters: Prose
    takes_orders: bool
    sharing: Literal["private", "posted", "live"]
    player_dice: Literal["off", "tap", "type"]


class FileRow(Frozen, frozen=True):
    id: int


class Archivable(FileRow, frozen=True):
    name: Name
    archived: bool


class Described(Archivable, frozen=True):
    hidden: Hidden
    description: Prose
    note: Prose


class Column(Archivable, frozen=True):
    key: ColumnKey
    part: Literal["type", "unit", "army", "domain", "place"]
    numeric: bool
    total: Literal["", "unit", "head"]
    players: bool
    falls: Fraction | None
    falls_by: ColumnOrNone


class UnitType(Archivable, frozen=True):
    own: Cells
    other_names: Line
    value: Fraction
    worth: Fraction
    wage: Fraction | None


class Domain(Described, frozen=True):
    own: Cells
    colour: Word
    key: DomainKey
    players: bool
    linked: bool
    ready_on: Day | None
    purse: bool


class Place(Archivable, frozen=True):
    own: Cells
    domain: int | None
    defence: Fraction
    stronghold: bool
    hidden: Hidden
    income: Fraction | None
    note: Prose
    x: Share | None
    y: Share | None


class Road(FileRow, frozen=True):
    first: int
    second: int
    days: Days


class Alliance(FileRow, frozen=True):
    first: int
    second: int
    holds: bool


class Army(Described, frozen=True):
    own: Cells
    domain: int
    commander: int | None
    morale: Small
    place: int | None
    destination: int | None
    length: Days
    covered: Days
    since: Day | None
    course: Course
    siege: Day | None
    blockade: bool


class Unit(Archivable, frozen=True):
    own: Cells
    army: int
    type: int
    hidden: Hidden
    wage: Fraction | None
    key: Annotated[str, Meta(pattern=r"\A[a-z0-9]{1,12}\Z")]
    position: Annotated[int, Meta(ge=0, le=10**9)] | None
    merged_into: int | None
    joins: Day | None
    joins_with: Annotated[int, Meta(ge=0, le=MAX_HEADS)]
    leaves: Day | None
    note: Prose


class Character(Described, frozen=True):
    player: bool
    dodge: Small
    army: int | None
    status: Status
    captor: int | None


class LineChoice(TypedDict):
    out: bool
    public: bool
    at: Annotated[int, Meta(ge=0, le=10**10)]  # seconds since 1970


class GameSession(FileRow, frozen=True):
    number: Annotated[int, Meta(ge=0, le=100_000)]
    date: dt.date
    day: Day | None
    world_date: Name
    note: Prose
    title: Name
    words: Prose
    shared: bool
    changed: Moment | None
    lines: dict[Annotated[str, Meta(pattern=r"\A[0-9a-f]{10,16}\Z")], LineChoice]


class Posting(FileRow, frozen=True):
    key: Annotated[str, _text(64)]
    kind: Word
    reason: Line
    session: int | None
    battle: Annotated[str, Meta(pattern=r"\A([0-9a-f]{10})?\Z")]
    reverses: int | None
    part_of: int | None
    stands: bool
    day: Day | None
    posted: Moment


class Captives(FileRow, frozen=True):
    type: Name
    unit: int | None
    captor: int | None
    key: Annotated[str, _text(24)]


class Entry(FileRow, frozen=True):
    posting: int
    unit: int | None
    captives: int | None
    heads: Change
    wounded: Change
    derived: bool
    name: Name
    army: int | None
    type: int | None
    domain: int | None
    due: Day | None
    source: int | None


class Fate(FileRow, frozen=True):
    posting: int
    character: int
    was: Status
    was_held_by: int | None
    status: Status
    captor: int | None
    army: int | None
    domain: int | None


class Retyping(FileRow, frozen=True):
    posting: int
    unit: int
    was: int
    type: int
    domain: int
    name: Name
    army: int


class Defection(FileRow, frozen=True):
    posting: int
    army: int
    giver: int
    taker: int


class Pact(FileRow, frozen=True):
    posting: int
    alliance: int
    holds: bool


class Archival(FileRow, frozen=True):
    posting: int
    domain: int
    army: int | None
    archived: bool


class Amendment(FileRow, frozen=True):
    posting: int
    unit: int | None
    army: int | None
    domain: int | None
    type: int | None
    place: int | None
    character: int | None
    column: int | None
    field: Word
    was: Prose
    now: Prose
    by: Name
    by_known: Name
    unit_name: Name
    unit_type: int | None
    in_army: int | None
    in_domain: int | None


class Appointment(FileRow, frozen=True):
    posting: int
    army: int
    was: int | None
    commander: int | None
    domain: int


class Assignment(FileRow, frozen=True):
    posting: int
    unit: int | None
    character: int | None
    was: int | None
    army: int | None
    giver: int | None
    taker: int | None


class Merger(FileRow, frozen=True):
    posting: int
    unit: int
    was: int | None
    into: int | None


class Reliance(FileRow, frozen=True):
    posting: int
    unit: int | None
    captives: int | None
    character: int | None


class Handover(FileRow, frozen=True):
    posting: int
    place: int
    giver: int | None
    taker: int | None


class Move(FileRow, frozen=True):
    posting: int
    army: int
    domain: int
    day: Day | None
    place: int | None
    destination: int | None
    length: Days
    covered: Days
    since: Day | None
    course: Course
    siege: Day | None
    blockade: bool
    was_place: int | None
    was_destination: int | None
    was_length: Days
    was_covered: Days
    was_since: Day | None
    was_course: Course
    was_siege: Day | None
    was_blockade: bool


class Payment(FileRow, frozen=True):
    posting: int
    domain: int
    numerator: Annotated[int, Meta(ge=-(10**15), le=10**15)]
    denominator: Annotated[int, Meta(ge=1, le=10_000)]
    purpose: Purpose
    told: Line
    day: Day | None
    unit: int | None
    army: int | None
    place: int | None
    character: int | None


class Passage(FileRow, frozen=True):
    posting: int
    was: Day
    day: Day


class Notice(FileRow, frozen=True):
    posting: int
    unit: int
    field: Literal["joins", "leaves"]
    was: Day | None
    day: Day | None
    name: Name
    type: int
    army: int
    domain: int


class Reminder(FileRow, frozen=True):
    day: Day
    text: Line
    done: bool
    every: Annotated[int, Meta(ge=1, le=MAX_DAY)] | None


class ReminderTick(FileRow, frozen=True):
    posting: int
    reminder: int
    done: bool
    was: Day | None
    day: Day | None


class Picture(FileRow, frozen=True):
    role: Literal["map", "players-map", "photo"]
    shared: bool
    key: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,40}\Z")]
    media_type: Literal["image/png", "image/jpeg", "image/webp"]
    width: Annotated[int, Meta(ge=1, le=100_000)]
    height: Annotated[int, Meta(ge=1, le=100_000)]
    content: bytes


class Battle(FileRow, frozen=True):
    slug: Slug
    session: int | None
    site: int | None
    site_name: Name
    road_from: int | None
    road_to: int | None
    road_share: Share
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
    day: Day | None
    world_date: Name
    description: Prose
    closing: Prose
    note: Prose
    shared: bool
    hidden: Hidden
    share_when_posted: bool
    shown: Moment | None
    player_dice: Literal["", "off", "tap", "type"]
    waiting: dict[Key, Any]
    enemy_figures: Literal["rough", "close", "exact"]
    players_side: Literal["", "first", "second", "neither"]
    overrides: dict[Key, bool]
    names: dict[Annotated[str, _text(40)], Name]
    disclosed: list[tuple[Key, Key]]
    chances: Annotated[list[Annotated[float, Meta(ge=0, le=1)]], Meta(max_length=2)]


class Step(FileRow, frozen=True):
    battle: int
    revision: Revision
    events: Raw
    struck: bool
    resolved: bool
    note: Annotated[str, _text(2000)]
    private: bool


class Participant(FileRow, frozen=True):
    battle: int
    key: Key
    unit: int | None
    army: int | None
    domain: int | None
    character: int | None
    home_army: int | None
    home_domain: int | None


class Photo(FileRow, frozen=True):
    battle: int
    picture: int
    caption: Line
    moment: Annotated[str, _text(40)]


class Message(FileRow, frozen=True):
    key: Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]
    kind: Literal["order", "letter", "news"]
    state: Literal["waiting", "sent", "carried out", "done", "refused", "withdrawn", "lost"]
    sender: int | None
    by_players: bool
    signed: Name
    reader: int | None
    copy_of: int | None
    words: Annotated[str, _text(MAX_WORDS)]
    reply: Annotated[str, _text(MAX_WORDS)]
    army: int | None
    posting: int | None
    battle: Annotated[str, Meta(pattern=r"\A([0-9a-f]{10})?\Z")]
    revealed: bool
    relayed: Annotated[str, _text(16)]
    written: Moment
    day: Day
    arrives: Day | None
    given: Moment | None
    given_on: Day | None


class Waypoint(FileRow, frozen=True):
    message: int
    place: int


class Sighting(FileRow, frozen=True):
    message: int | None
    domain: int | None
    place: int | None
    day: Day | None
    words: Line
    size: Annotated[int, Meta(ge=1, le=MAX_HEADS)] | None
    army: int | None
    owner: int | None
    goal: int | None


class CampaignFile(Frozen, frozen=True):
    format: str
    version: int
    campaign: Settings
    columns: list[Column]
    unit_types: list[UnitType]
    domains: list[Domain]
    places: list[Place]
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
    amendments: list[Amendment]
    appointments: list[Appointment]
    assignments: list[Assignment]
    mergers: list[Merger]
    reliances: list[Reliance]
    alliances: list[Alliance]
    pacts: list[Pact]
    roads: list[Road]
    moves: list[Move]
    payments: list[Payment]
    passages: list[Passage]
    notices: list[Notice]
    reminders: list[Reminder]
    reminder_ticks: list[ReminderTick]
    pictures: list[Picture]
    battles: list[Battle]
    steps: list[Step]
    participants: list[Participant]
    photos: list[Photo]
    messages: list[Message]
    waypoints: list[Waypoint]
    sightings: list[Sighting]
