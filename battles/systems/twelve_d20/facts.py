"""What an audience may be told of 12d20's events. Rounds and scenes are told as they are."""

from fractions import Fraction
from typing import NamedTuple

from rules.dice import Dice, Roll
from rules.values import Pair, SideIndex


class DiceStood(NamedTuple):
    ratio: Pair[int]
    values: Pair[Fraction] | None


class MoraleTest(NamedTuple):
    dice: tuple[Dice, ...]
    target: int
    modifier: int | None  # only when rolling over


class MoraleResult(NamedTuple):
    side: SideIndex
    passed: bool
    roll: Roll | None = None
    test: MoraleTest | None = None


class CasualtyDice(NamedTuple):
    corrected: bool


class SaveCorrected(NamedTuple):
    name: str


class Save(NamedTuple):
    side: SideIndex
    name: str
    dodge: int
    roll: Roll
    fate: str
    corrected: bool
