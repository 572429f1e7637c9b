"""What players may know of the campaign beyond its battles. Secrets are absent."""

from typing import Literal, NamedTuple

from campaign.display.calendar import Calendar
from campaign.display.charts import When


class Described(NamedTuple):
    kind: str
    name: str
    colour: str
    description: str


class UnitNumbers(NamedTuple):
    heads: int
    wounded: int
    type: str
    name: str


class OwnArmy(NamedTuple):
    name: str
    description: str
    commander: str
    place: str
    units: list[UnitNumbers]


class OwnCharacter(NamedTuple):
    name: str
    description: str
    dodge: int
    status: str


class OwnNumbers(NamedTuple):
    army: str
    change: UnitNumbers
    source: str = ""  # the unit or army of their own that these heads came from


class OwnMove(NamedTuple):
    army: str
    kind: Literal["set out", "halted", "arrived"]
    place: str  # where it is going, or has come to
    day: int | None  # of its arrival, past or to come


class OwnFate(NamedTuple):
    name: str
    status: str


class OwnChange(NamedTuple):
    session: int | None
    day: int | None
    kind: str  # empty where the cause is not theirs to know
    battle: str  # its slug, if they can read it
    numbers: list[OwnNumbers]
    moves: list[OwnMove]
    fates: list[OwnFate]


class VisibleDomain(NamedTuple):
    name: str
    colour: str
    description: str
    places: list[str]
    armies: list[OwnArmy]
    characters: list[OwnCharacter]
    strength: list[tuple[When, int]]  # each change in heads
    calendar: Calendar
    today: int | None
    changes: list[OwnChange]
