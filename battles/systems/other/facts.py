"""What an audience may be told of a battle under other rules."""

from fractions import Fraction
from typing import NamedTuple

from battles.visible.battles import Troops
from rules.dice import Roll
from rules.values import Pair


class SidesStood(NamedTuple):
    strengths: Pair[Fraction]
    measure: str


class SideLost(NamedTuple):
    heads: int  # of the troops whose numbers are known
    share: str = ""  # of the others who were standing, such as "about a third"
    # Only where all of the side's figures are known
    whole: tuple[tuple[str, Troops], ...] = ()  # the units ticked off, each after its name
    percent: int | None = None  # of those who were not ticked off
    strength: Fraction = Fraction(0)
    measure: str = ""


class RoundSeen(NamedTuple):
    number: int
    rolls: Pair[Roll | None]
    losses: Pair[SideLost | None]
    ended: bool
    asked: bool = False  # the players were, to roll
    withheld: Pair[bool] = (False, False)  # that side rolled, but its dice could tell its strength
