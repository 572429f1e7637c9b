"""What a report is made of. It holds only words and pictures, never a model or an event."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from markupsafe import Markup

from battles.visible.battles import VisiblePhoto
from campaign.display.scenes import Backdrop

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
    side: int | None = None


@dataclass(slots=True)
class Entry:
    label: str = ""
    text: str = ""
    hands: list[Hand] = field(default_factory=list)
    working: str = ""
    figures: str = ""  # what of the text belongs with the dice, since the story leaves it out
    topic: str = ""  # of the dice, if they are not the round's own
    note: str = ""
    note_is_news: bool = False  # it says what happened, so the TV has it too
    private: bool = False
    ruling: bool = False
    resolved: bool = False
    step: int = 0  # for referees, to edit the note


class ForceLine(NamedTuple):
    text: str
    working: str = ""
    figure: str = ""
    hidden: bool = False


class Gauge(NamedTuple):
    left: int
    start: int
    text: str
    halfway: bool = False  # is marked, since a rule turns on it


class Balance(NamedTuple):
    """How the sides compare, for the referee."""

    figures: str
    unit: str
    working: str = ""
    advice: str = ""


@dataclass(slots=True)
class ReportedForce:
    name: str
    colour: str
    domains: str
    troops: str
    characters: list[ForceLine]
    rows: list[ForceLine] = field(default_factory=list)
    total: ForceLine | None = None
    heads: str = ""
    gauge: Gauge | None = None
    in_short: str = ""  # for where the list of troops is too long


@dataclass(slots=True)
class SideLosses:
    name: str
    colour: str
    cost: str  # such as "15 of 218", or "about half"
    rate: str = ""  # what the rules gave
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)
    gauge: Gauge | None = None


class Summary(NamedTuple):
    """The box that an encyclopedia gives a battle. A row is a heading, and a cell for each side."""

    caption: str
    rows: list[list[str]]


@dataclass(slots=True)
class Passage:
    """Some of the story, and then what the referee added at that point."""

    paragraphs: list[str]
    note: str = ""
    private: bool = False
    photos: Sequence[VisiblePhoto] = ()


class Picture(NamedTuple):
    name: str
    title: str
    svg: Markup
    text: str
    backdrop: Backdrop | None = None  # a map's


@dataclass(slots=True)
class Report:
    slug: str
    title: str
    dateline: str
    date: date
    system: str
    for_referees: bool
    finished: bool
    headline: str  # what happened, which is also the title if the referee gave none
    lead: str
    standing: str  # the result, or how far the battle has got
    decided: bool
    summary: Summary
    introduction: str
    story: list[Passage]
    photos: Sequence[VisiblePhoto]  # all of them: the story's passages place each one
    pictures: list[Picture]
    closing: str
    forces: list[ReportedForce]
    workings: list[ReportedForce]  # those of which there is more to say than the summary has
    short_names: tuple[str, str]
    entries: list[Entry]  # step by step, for those who watch and for the referee's notes
    dice: list[Entry]
    omission: str  # says so, if some turns' dice are left out
    losses: list[SideLosses]
    note: str
    credit: str
    map: Picture | None = None

    @property
    def losses_heading(self) -> str:
        return "Losses by unit" if self.finished else "Provisional losses by unit"

    @property
    def detailed_losses(self) -> list[SideLosses]:
        return [side for side in self.losses if side.rows]
