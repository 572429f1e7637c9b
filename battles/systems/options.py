"""What a system's part of the set-up can choose."""

from fractions import Fraction
from typing import Literal, NamedTuple

from rules.attrition.zones import Zone
from rules.forces import Modifier, WayOut
from rules.house import HouseRules
from rules.values import SideIndex

# What the system counts of each head. Strength is the campaign's own column, or else 1.
Measure = Literal["value", "worth", "strength"]
MEASURES: tuple[Measure, ...] = ("value", "worth")  # those that every unit type has


class ModifierKind(NamedTuple):
    plural: str
    multiplies: bool  # so that a plan counts too, and a unit can have one of its own
    least: Fraction | int
    most: int
    example: str
    fortified: Modifier  # the tick box that a place stands in for

    @property
    def sign(self) -> str:
        return "×" if self.multiplies else "+"


NO_MODIFIERS = ModifierKind("", False, 0, 0, "", Modifier("", Fraction(0)))


class Circumstances(NamedTuple):
    """One side's. Morale that is left out comes from its armies."""

    ticked: tuple[Modifier, ...] = ()
    typed: tuple[Modifier, ...] = ()
    plan: Fraction = Fraction(1)
    way_out: WayOut = "open"
    morale: int | None = None
    morale_modifier: int | None = None


class Options(NamedTuple):
    """The whole battle's, as `rules.state.Setup` has them."""

    house: HouseRules
    scale: int = 1
    all_or_nothing: bool = False
    party: SideIndex | Literal["with the players"] | None = None
    zones: tuple[Zone, ...] = ()
    game: str = ""
    measure: str = ""
