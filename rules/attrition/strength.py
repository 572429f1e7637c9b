"""Manpower, bonuses and scale."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil

from rules.forces import Side, Unit
from rules.values import ROUND_NUMBERS

TERRAIN = Fraction(30)
STRONGHOLD = Fraction(50)

# The weaker side loses about 20 a turn, so this much takes so many turns to pass half.
LONG_BATTLE, LONG_BATTLE_TURNS = 615, 15
TOO_FEW = 20
MAX_MANPOWER = 20_000


def worth(units: Iterable[Unit]) -> Fraction:
    return sum((unit.heads * unit.value for unit in units), Fraction(0))


def manpower(units: Iterable[Unit], scale: int) -> int:
    return ceil(worth(units) / scale)


def bonus(side: Side, scale: int) -> int:
    return ceil(sum((modifier.amount for modifier in side.modifiers), Fraction(0)) / scale)


def scale_for(points: int, most: int = LONG_BATTLE) -> int:
    """The least of 1, 2, 5, 10, 20… that brings these points down to `most`."""
    return next(scale for scale in ROUND_NUMBERS if points <= most * scale)
