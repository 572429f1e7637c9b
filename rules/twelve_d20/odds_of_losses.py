"""From the chance of each cost to the spread of a side's losses."""

from functools import lru_cache
from typing import Any

import numpy as np

from rules.chances import Chances, Spread, one_die, spread, total_of
from rules.forces import Side
from rules.twelve_d20.casualties import DETACHMENT_DIE, Cost, Result, detachment_loss
from rules.twelve_d20.events import TwelveD20State
from rules.values import SideIndex

# Detachments are counted head by head up to here, and in this many steps beyond.
DETACHMENT_STEPS = 2000

# (Cost, result, the victor's cost) to its chance, which may be split by rounds to come.
Costs = dict[tuple[Cost | None, Result, Cost | None], Any]


def percent_lost(state: TwelveD20State, index: SideIndex, costs: Costs) -> Spread:
    if (ruled := state.set_percents[index]) is not None:
        return Spread(ruled, ruled, ruled)
    percents, detached = np.zeros(101), {}
    for (price, result, victors), weight in costs.items():
        chance = weight if isinstance(weight, float) else weight.sum()
        if price is None:
            detached[result] = chance
        elif price.round_die:
            # From a hundred rounds on, their dice alone cost everything.
            fought = weight @ _round_dice(price.round_die, min(state.rounds, 100), len(weight))
            below_all = np.convolve(fought, _percents(price, None))[:100]
            percents += np.append(below_all, chance - below_all.sum())
        else:
            percents += chance * _percents(price, victors)
    if not detached:
        return spread(percents)

    side = state.sides[index]
    steps = min(DETACHMENT_STEPS, sum(unit.heads for unit in side.fighting))
    chances = np.zeros(steps + 2 * len(side.fighting) + 2)
    for percent in percents.nonzero()[0].tolist():
        _add_between(chances, percents[percent : percent + 1], percent * steps / 100)
    for result, chance in detached.items():
        lost = _detachments(side, result, steps)
        chances[: len(lost)] += chance * lost
    lost_share = spread(chances, 100 / steps)
    return Spread(lost_share.mean, min(100, lost_share.low), min(100, lost_share.high))


@lru_cache(maxsize=16)
def _round_dice(sides: int, least: int, rows: int) -> Chances:
    """The chances of each total below 100, for `least` dice, one more, and so on."""
    table, die = np.zeros((least + rows, 100)), one_die(sides)
    table[0, 0] = 1
    for row in range(1, len(table)):
        table[row] = np.convolve(table[row - 1], die)[:100]
    return table[least:]


@lru_cache(maxsize=2048)
def _percents(price: Cost, victors: Cost | None) -> Chances:
    chances = total_of(price.dice)
    totals = range(len(chances))
    if victors:
        theirs = total_of(victors.dice)
        percents = [price.percent(own, times) for own in totals for times in range(len(theirs))]
        chances = np.outer(chances, theirs).ravel()
    else:
        percents = list(map(price.percent, totals))
    return np.bincount(percents, chances, 101).astype(np.float64)


def _detachments(side: Side, result: Result, steps: int) -> Chances:
    heads = sum(unit.heads for unit in side.fighting)
    chances, die = np.ones(1), DETACHMENT_DIE.sides
    for unit in side.fighting:
        losses = [detachment_loss(unit.heads, face + 1, result) for face in range(die)]
        grown = np.zeros(len(chances) + unit.heads * steps // heads + 1)
        for lost in set(losses):
            _add_between(grown, chances * (losses.count(lost) / die), lost * steps / heads)
        chances = grown
    return chances


def _add_between(into: Chances, chances: Chances, shift: float) -> None:
    """Add at a shift that may fall between two steps, keeping the mean exact."""
    step, part = int(shift), shift % 1
    into[step : step + len(chances)] += chances * (1 - part)
    if part:
        into[step + 1 : step + 1 + len(chances)] += chances * part
