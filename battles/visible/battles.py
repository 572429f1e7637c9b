"""A battle as one audience may know it. Secrets are absent, so whatever tells it cannot leak."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from django.utils.text import capfirst

from battles.visible.happenings import Happening
from campaign.display.calendar import Calendar
from campaign.display.scenes import Scene
from campaign.display.words import within
from campaign.position import Point
from rules.dice import Roll
from rules.forces import Modifier, WayOut
from rules.values import Pair, SideIndex

Fact = Any  # one of those below, or one of a rule system's own


class SideLabels(NamedTuple):
    names: Pair[str]
    colours: Pair[str]
    domains: Mapping[str, str] = {}  # the names of those in sight, by key

    def within(self, side: SideIndex) -> str:
        return within(self.names[side])

    def opening(self, side: SideIndex) -> str:
        """Its name at the start of a sentence."""
        return str(capfirst(self.names[side]))

    @property
    def matchup(self) -> str:
        return f"{self.opening(0)} against {self.within(1)}"


class Troops(NamedTuple):
    type: str
    heads: int  # only an estimate, unless exact
    exact: bool


class NamedRoll(NamedTuple):
    roll: Roll
    who: str = ""


class VisibleUnit(NamedTuple):
    name: str
    type: str
    heads: int
    value: Fraction
    multiplier: Fraction
    total: Fraction
    secret: bool  # from players: only a referee ever gets such a one
    whose: str  # its army, where the side's own name does not say
    lost: int = 0  # so far, where a system counts heads as they fall


class VisibleCharacter(NamedTuple):
    name: str
    dodge: int | None
    secret: bool
    leads: bool


class Strength(NamedTuple):
    total: Fraction | int
    left: int = 0  # where a system wears it down
    scale: int = 1
    measure: str = ""  # the referee's own name for it


class Figures(NamedTuple):
    units: list[VisibleUnit]
    modifiers: Sequence[Modifier]
    plan: Fraction
    strength: Strength


class VisibleForce(NamedTuple):
    domains: list[str]
    troops: list[Troops]
    characters: list[VisibleCharacter]
    figures: Figures | None  # for those who may know them exactly


class TypeLosses(NamedTuple):
    type: str
    fought: int
    lost: int
    wounded: int
    captured: int
    fled: int
    name: str = ""  # a named unit's, whose losses are among those of its type


class LossFigures(NamedTuple):
    by_type: list[TypeLosses]
    named: list[TypeLosses]
    percent: int | None
    rolled: int  # heads lost by the rules, before the referee moved any
    stayed: int  # heads that had not withdrawn
    dice: list[NamedRoll]


class LossShares(NamedTuple):
    """Of the troops whose numbers are estimated. A count could contradict the estimate."""

    lost: str  # such as "about half"
    captured: str  # "some", "the rest" or nothing: a captor knows the count, so no share
    of_all: bool  # the side has no other troops


class VisibleLosses(NamedTuple):
    lost: list[Troops]  # of the troops whose numbers are known
    captured: list[Troops]
    shares: LossShares | None
    figures: LossFigures | None


class VisibleFate(NamedTuple):
    side: SideIndex
    name: str
    fate: str
    save: NamedRoll | None
    secret: bool
    leads: bool


class Stakes(NamedTuple):
    """What became of the place that was fought over."""

    place: str
    end: Literal["held", "fell", "changed hands"]  # the last, to somebody other than the victor


class Outcome(NamedTuple):
    victor: SideIndex | None
    ending: str
    way_out: WayOut
    overrules: bool = False  # an earlier one


class Arrived(NamedTuple):
    side: SideIndex
    troops: list[Troops]
    characters: list[str]


class CameBack(NamedTuple):
    side: SideIndex
    troops: list[Troops]


class Departed(NamedTuple):
    side: SideIndex
    troops: list[Troops]


class Changes(NamedTuple):
    """To a side's circumstances. It has no details for those who may not know its figures."""

    side: SideIndex
    dropped: Sequence[str] = ()
    added: Sequence[Modifier] = ()
    plan: Fraction | None = None
    units: Sequence[Modifier] = ()
    leaning: int = 0  # 1 if it was for the better, and -1 for the worse


class PercentRuled(NamedTuple):
    side: SideIndex
    percent: int


class HeadsLost(NamedTuple):
    side: SideIndex
    heads: int
    percent: int | None
    dice: list[NamedRoll]


class VisibleStep(NamedTuple):
    moment: str
    facts: list[Fact]
    note: str
    ruling: bool
    afterwards: bool  # the battle was already decided
    decided: bool  # or is by now
    # For referees only
    pk: int = 0
    private: bool = False
    resolved: bool = False


class VisibleThrow(NamedTuple):
    label: str
    side: SideIndex | None
    keep: str
    roll: Roll | None  # once it is made


class VisibleQuestion(NamedTuple):
    token: str  # an answer names it, so that a late one is not taken for the next question's
    purpose: str  # of the roll, in words
    may_type: bool
    labels: SideLabels
    throws: list[VisibleThrow]
    again: bool  # they had rolled, but other dice are now asked for


class VisiblePhoto(NamedTuple):
    key: str  # of its picture
    caption: str
    moment: str
    media_type: str
    width: int
    height: int
    private: bool  # only a referee ever gets such a one


class VisibleBattle(NamedTuple):
    for_referees: bool
    slug: str
    system: str
    game: str
    session_number: int | None
    title: str
    place: str
    date: date
    world_date: str
    changed: datetime
    introduction: str
    closing: str
    note: str
    finished: bool
    labels: SideLabels
    short_names: Pair[str]
    moment: str
    outcome: Outcome | None
    odds: int | None  # the victor had about one chance in this many; 1 for the favourite
    stakes: Stakes | None = None
    fates: Sequence[VisibleFate] = ()
    site: Point = ()  # where it was, if they know
    # These are empty when only the heading was asked for.
    forces: Sequence[VisibleForce] = ()
    steps: Sequence[VisibleStep] = ()
    losses: Sequence[VisibleLosses] = ()
    field: Fact = None  # what the rule system draws its pictures from
    photos: Sequence[VisiblePhoto] = ()
    map: Scene | None = None  # of that, where one was asked for


class VisibleSighting(NamedTuple):
    words: str  # the referee's, or the name of a side
    place: str
    spot: tuple[float, float] | None  # of that place's pin
    day: int | None
    date: str
    size: int | None = None
    # Of one that a battle left
    troops: Sequence[Troops] = ()
    colour: str = ""
    battle: str = ""


class VisibleRecap(NamedTuple):
    for_referees: bool
    number: int
    title: str
    date: date
    world_date: str
    changed: datetime | None
    words: str
    note: str
    calendar: Calendar
    days: tuple[int, int] | None  # the first and the last of those that passed
    battles: Sequence[VisibleBattle]
    happenings: Sequence[Happening]  # by day, and then as they were posted
    map: Scene | None = None  # of those, where one was asked for
