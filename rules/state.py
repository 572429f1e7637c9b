"""A battle's set-up, the events that all systems share, and the state that they add up to."""

from fractions import Fraction
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from rules.attrition.zones import Zone
from rules.dice import Roll
from rules.forces import Army, Character, Modifier, Side, Unit, WayOut
from rules.house import HouseRules
from rules.values import MAX_HEADS, Frozen, Heads, Key, Pair, SideIndex, Text

Ending = Literal[
    "defeat",
    "retreat",
    "rout",
    "slaughter",
    "capture",
    "destroyed",
    "surrender",
    "draw",
    "called off",
]
UNWON: tuple[Ending, ...] = ("draw", "called off")  # nobody wins these, and nobody is beaten
Fate = Literal["unharmed", "escaped", "captured", "dead"]
Percent = Annotated[int, Meta(ge=0, le=100)]


class Setup(Frozen, frozen=True):
    system: Key  # its name in `rules.battle.SYSTEMS`
    sides: Pair[Side]
    house: HouseRules = HouseRules()
    paper: bool = False  # fought elsewhere: only its outcome and losses are recorded
    scale: Annotated[int, Meta(ge=1, le=MAX_HEADS)] = 1
    all_or_nothing: bool = False
    party: SideIndex | None = None
    zones: tuple[Zone, ...] = ()
    game: Text = ""  # the name of the referee's own rules, if they have one
    measure: Text = ""  # what those rules call a unit's strength. With none, they count heads


class Event(Frozen, frozen=True, tag_field="event"):
    """A fact. It carries its own outcome, so replaying it runs no rule."""

    is_decision: ClassVar[bool] = False  # the referee chose it, or left it to the usual choice

    @property
    def is_ruling(self) -> bool:
        """The referee stepped in unasked."""
        return False

    @property
    def needs_the_table(self) -> bool:
        """There is something to play out, so rolling on stops here."""
        return False


class Ruling(Event, frozen=True):
    @property
    def is_ruling(self) -> bool:
        return True


class Noted(Ruling, frozen=True, tag="noted"):
    """Marks a place in the battle; the words are kept outside, where they can be edited."""


class Joined(Ruling, frozen=True, tag="joined"):
    side: SideIndex
    units: tuple[Unit, ...]
    armies: tuple[Army, ...] = ()
    characters: tuple[Character, ...] = ()


class Withdrew(Ruling, frozen=True, tag="withdrew"):
    side: SideIndex
    units: tuple[Key, ...]
    characters: tuple[Key, ...] = ()  # who left with the last of their army


class Returned(Ruling, frozen=True, tag="returned"):
    """Units that withdrew are back in the fight."""

    side: SideIndex
    units: tuple[Key, ...]


class Changed(Ruling, frozen=True, tag="changed"):
    """A side's multipliers or bonuses, its plan, and any of its units' own multipliers."""

    side: SideIndex
    modifiers: tuple[Modifier, ...]
    plan: Fraction = Fraction(1)
    unit_multipliers: dict[Key, Fraction] = {}


class Decided(Event, frozen=True, tag="decided"):
    victor: SideIndex | None
    ending: Ending
    way_out: WayOut = "open"
    ruled: bool = False

    @property
    def is_ruling(self) -> bool:
        return self.ruled


class PercentSet(Ruling, frozen=True, tag="percent set"):
    side: SideIndex
    percent: Percent


class LossesCounted(Event, frozen=True, tag="reckoned"):
    """What the battle cost one side, in heads by unit. A later one supersedes it."""

    side: SideIndex
    lost: dict[Key, Heads]
    captured: dict[Key, Heads] = {}
    fled: dict[Key, Heads] = {}
    percent: Percent | None = None
    rolls: dict[Key, Roll] = {}


class State(Frozen, frozen=True):
    setup: Setup
    sides: Pair[Side]
    outcome: Decided | None = None
    set_percents: Pair[int | None] = (None, None)
    tolls: Pair[LossesCounted | None] = (None, None)  # each side's losses, once counted
    fates: dict[str, Fate] = {}
    departed: tuple[Key, ...] = ()  # characters who have withdrawn, though they may be back

    def lost_by(self, side: SideIndex) -> Ending | None:
        """How this side was beaten, if it was."""
        outcome = self.outcome
        if outcome is None or outcome.victor == side or outcome.ending in UNWON:
            return None
        return outcome.ending

    def is_away(self, side: SideIndex, character: Character) -> bool:
        return character.key in self.departed and self.sides[side].has_withdrawn(character.army)

    def on_the_field(self, side: SideIndex) -> list[Character]:
        return [each for each in self.sides[side].characters if not self.is_away(side, each)]

    def fate(self, side: SideIndex, character: Character) -> Fate:
        taken = self.lost_by(side) == "surrender" and not self.is_away(side, character)
        return self.fates.get(character.key, "captured" if taken else "unharmed")
