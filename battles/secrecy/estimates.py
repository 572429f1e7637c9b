"""The enemy's numbers, as players get them."""

from bisect import bisect_right
from itertools import pairwise

from rules.values import ROUND_NUMBERS

LONGEST_ODDS = 1000
_HALFWAY = [(low + high) / 2 for low, high in pairwise(ROUND_NUMBERS)]


def estimate(count: int) -> int:
    """The nearest of 1, 2, 5, 10, 20, 50…"""
    return ROUND_NUMBERS[bisect_right(_HALFWAY, count)]


def one_chance_in(chance: float) -> int:
    """Coarse on purpose: an exact chance could be worked back to the enemy's strength."""
    if chance < 1 / LONGEST_ODDS:
        return LONGEST_ODDS + 1
    one_in = round(1 / chance)
    return one_in if one_in < 6 else estimate(one_in)
