"""What players may know of the campaign beyond its battles. Secrets are absent."""

from typing import NamedTuple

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


class OwnChange(NamedTuple):
    session: int | None
    kind: str  # empty where the cause is not theirs to know
    battle: str  # its slug, if they can read it
    lines: list[tuple[str, UnitNumbers]]  # each with its army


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
