"""What a report is made of. It holds only words and pictures, never a model or an event."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from markupsafe import Markup

from battles.secrecy.visible import VisiblePhoto

FATES: dict[str, str] = {
    "unharmed": "was unharmed",
    "escaped": "escaped",
    "captured": "was captured",
    "dead": "was killed",
}


class Die(NamedTuple):
    sides: int
    face: int
    kept: bool


class Hand(NamedTuple):
    """One roll: who made it, the dice to draw, and the same in words."""

    who: str
    colour: str
    dice: list[Die]
    caption: str
    text: str
    how: str  # "typed" or "rolled", for referees


@dataclass(slots=True)
class Entry:
    label: str = ""
    text: str = ""
    hands: list[Hand] = field(default_factory=list)
    working: str = ""
    note: str = ""
    private: bool = False
    ruling: bool = False
    resolved: bool = False
    step: int = 0  # for referees, to edit the note


class Row(NamedTuple):
    text: str
    working: str = ""
    figure: str = ""
    hidden: bool = False


class Gauge(NamedTuple):
    left: int
    start: int
    text: str


class Balance(NamedTuple):
    """How the sides compare, for the referee."""

    figures: str
    unit: str
    working: str = ""
    advice: str = ""


@dataclass(slots=True)
class Force:
    name: str
    colour: str
    domains: str
    troops: str
    characters: list[Row]
    rows: list[Row] = field(default_factory=list)
    total: Row | None = None
    heads: str = ""
    gauge: Gauge | None = None


@dataclass(slots=True)
class SideLosses:
    name: str
    colour: str
    summary: str
    columns: list[str]
    rows: list[list[str]]
    hands: list[Hand]
    gauge: Gauge | None


class CharacterFate(NamedTuple):
    text: str
    hand: Hand | None


class Picture(NamedTuple):
    name: str
    title: str
    svg: Markup
    text: str


@dataclass(slots=True)
class Report:
    slug: str
    title: str
    dateline: str
    date: date
    system: str
    for_referees: bool
    finished: bool
    introduction: str
    forces: list[Force]
    entries: list[Entry]
    abridged: bool
    pictures: list[Picture]
    photos: Sequence[VisiblePhoto]
    result: str
    standing: str  # the result, or how far the battle has got
    upset: str
    losses: list[SideLosses]
    fates: list[CharacterFate]
    closing: str
    note: str
    credit: str
