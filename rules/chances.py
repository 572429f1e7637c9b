"""Distributions as arrays: the chance of each whole number, from zero up."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rules.dice import Dice
from rules.values import Frozen

Chances = NDArray[np.float64]


class Spread(Frozen, frozen=True):
    mean: float
    low: float  # the 10th percentile
    high: float  # the 90th


def spread(chances: Chances, step: float = 1) -> Spread:
    low, high = np.searchsorted(chances.cumsum(), (0.1 - 1e-9, 0.9 - 1e-9)).tolist()
    return Spread(float(chances @ np.arange(len(chances))) * step, low * step, high * step)


def one_die(sides: int) -> Chances:
    chances = np.full(sides + 1, 1 / sides)
    chances[0] = 0
    return chances


@lru_cache(maxsize=1024)
def total_of(dice: tuple[Dice, ...]) -> Chances:
    if not dice:
        return np.ones(1)
    count, sides = dice[0].count, dice[0].sides
    fewer = (Dice(count - 1, sides),) if count > 1 else ()
    return np.convolve(total_of(fewer + dice[1:]), one_die(sides))


def highest_of(count: int, sides: int) -> Chances:
    return np.diff((np.arange(sides + 1) / sides) ** count, prepend=0)


def difference(first: Chances, second: Chances) -> Chances:
    """The chances of first − second, with zero at the index of second's greatest value."""
    return np.convolve(first, second[::-1])
