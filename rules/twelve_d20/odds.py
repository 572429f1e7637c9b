"""Exact odds for a 12d20 battle, from its set-up or from any point before it is decided."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from rules.chances import Chances, Spread, difference, highest_of, spread, total_of
from rules.forces import Side
from rules.twelve_d20.casualties import DETACHMENT_DIE, LOTS, Cost, Lot, cost, detachment_loss
from rules.twelve_d20.events import Melee
from rules.twelve_d20.rounds import SCENE_DICE, SceneResult, band, dice_in_hand
from rules.twelve_d20.saves import morale_dice, morale_holds
from rules.values import SIDES, Frozen, Pair, SideIndex, other, with_side

# Battles longer than this many more rounds are rarer than one in a million million.
_HORIZON = 60
# A hundred d6 already cost everything.
_MOST_ROUNDS = 100
# Detachments are counted head by head up to here, and in this many steps beyond.
DETACHMENT_STEPS = 2000

_BANDS = [band(gap) for gap in range(20)]
_SLAUGHTER: list[tuple[Lot, float]] = [("slaughter", 1.0)]


class Scenes(Frozen, frozen=True):
    """What to assume about ties."""

    side: SideIndex
    success: float = 0.5
    failure: SceneResult = "no effect"


class Forecast(Frozen, frozen=True):
    outcomes: Pair[dict[Lot, float]]
    mean_rounds: float
    percent_lost: Pair[Spread]


def leads(hand: Pair[int]) -> Chances:
    """The chance that the first side's highest die leads by −19 … 19."""
    return difference(highest_of(hand[0], 20), highest_of(hand[1], 20))[1:-1]


def forecast(state: Melee, scenes: Scenes | None = None) -> Forecast:
    outcomes: Pair[dict[Lot, float]] = dict.fromkeys(LOTS, 0.0), dict.fromkeys(LOTS, 0.0)
    costs: Pair[dict[tuple[Cost | None, Lot, Cost | None], float]]
    costs = defaultdict(float), defaultdict(float)
    method, mean_rounds = state.setup.house.casualties, 0.0
    fates = [_after_morale(state, side) for side in SIDES]
    chokepoints = [side.way_out == "chokepoint" for side in state.sides]
    for chance, loser, slaughtered, rounds, hand, gap in _endings(state, scenes):
        victor = other(loser)
        mean_rounds += chance * rounds
        outcomes[victor]["victory"] += chance
        counted = min(round(rounds), _MOST_ROUNDS)
        won = cost(method, "victory", False, counted, hand[loser], gap)
        costs[victor][won, "victory", None] += chance
        for lot, share in _SLAUGHTER if slaughtered else fates[loser]:
            outcomes[loser][lot] += chance * share
            lost = cost(method, lot, chokepoints[loser], counted, hand[victor], gap)
            costs[loser][lost, lot, won if lost and lost.times_victor else None] += chance * share
    first, second = (_percent_lost(state, side, costs[side]) for side in SIDES)
    return Forecast(outcomes, mean_rounds, (first, second))


def _after_morale(state: Melee, index: SideIndex) -> list[tuple[Lot, float]]:
    house, side = state.setup.house, state.sides[index]
    if side.way_out == "none":
        return _SLAUGHTER
    totals = total_of(morale_dice(house)).tolist()
    holds = min(1.0, sum(p for total, p in enumerate(totals) if morale_holds(house, side, total)))
    return [("retreat", holds), ("rout", 1 - holds)]


def _endings(
    state: Melee, scenes: Scenes | None
) -> Iterator[tuple[float, SideIndex, bool, float, Pair[int], int]]:
    """Chance, loser, whether slaughtered outright, rounds, last dice, last difference.

    The standard method reads only the rounds and the others only the last round, so endings
    that a method cannot tell apart are merged; then `rounds` is their mean.
    """
    results: dict[SceneResult, float] = {"no effect": 1.0}
    if scenes:
        results = {"success": scenes.success, scenes.failure: 1 - scenes.success}
    whose = scenes.side if scenes else 0
    # A round is fought with no edge, with one from a scene, or with the present one.
    edges = [(0, 0), *(with_side((0, 0), whose, SCENE_DICE[r]) for r in results), state.edge]
    after_scene = np.array([0, *(0 if r == "lost" else p for r, p in results.items()), 0])
    scene_lost = results.get("lost", 0.0)

    present = np.zeros(len(edges))
    if state.last and (state.beaten is not None or state.scene_due):
        hand = state.last.rolls[0].dice[0].count, state.last.rolls[1].dice[0].count
        if state.beaten is not None:
            yield 1.0, state.beaten, False, state.rounds, hand, state.last.difference
            return
        yield scene_lost, whose, False, state.rounds, hand, 0
        present += after_scene
    else:
        present[-1] = 1

    hands = [dice_in_hand(state.ratio, edge) for edge in edges]
    lead = np.array([leads(hand) for hand in hands])
    behind = lead[:, 19::-1].copy(), lead[:, 19:].copy()  # [loser][edge, difference]
    going_on = [gap for gap, result in enumerate(_BANDS) if result == "goes on"]
    onward = np.outer(lead[:, 19], after_scene)
    onward[:, 0] += behind[0][:, going_on].sum(1) + behind[1][:, going_on].sum(1)
    for side in SIDES:
        behind[side][:, going_on] = 0
        behind[side][:, 0] *= scene_lost if side == whose else 0

    reached = np.empty((_HORIZON, len(edges)))  # [rounds from now, edge]
    for row in reached:
        row[:] = present
        present = present @ onward
    numbers = np.arange(_HORIZON) + state.rounds + 1
    outright = np.array([result == "slaughter" for result in _BANDS])

    if state.setup.house.casualties == "standard":
        for loser in SIDES:
            for slaughtered in (False, True):
                chances = reached @ behind[loser][:, outright == slaughtered].sum(1)
                for rounds, chance in zip(numbers.tolist(), chances.tolist(), strict=True):
                    if chance > 1e-12:
                        yield chance, loser, slaughtered, rounds, state.ratio, 0
        return
    for edge, visits in enumerate(reached.sum(0).tolist()):
        if visits:
            mean = float(numbers @ reached[:, edge]) / visits
            for loser in SIDES:
                for gap, chance in enumerate(behind[loser][edge].tolist()):
                    if chance:
                        yield visits * chance, loser, bool(outright[gap]), mean, hands[edge], gap


@lru_cache(maxsize=2048)
def _percents(price: Cost, victors: Cost | None) -> Chances:
    own = total_of(price.dice)
    theirs = total_of(victors.dice) if victors else np.array([0.0, 1.0])
    percents = [price.percent(a, b) for a in range(len(own)) for b in range(len(theirs))]
    return np.bincount(percents, np.outer(own, theirs).ravel(), 101).astype(np.float64)


def _percent_lost(
    state: Melee, index: SideIndex, costs: dict[tuple[Cost | None, Lot, Cost | None], float]
) -> Spread:
    if (ruled := state.set_percents[index]) is not None:
        return Spread(ruled, ruled, ruled)
    rolled = [(_percents(c, victors), p) for (c, _, victors), p in costs.items() if c]
    percents = np.zeros(101)
    if rolled:
        percents += np.array([p for _, p in rolled]) @ np.array([table for table, _ in rolled])
    detached = {lot: p for (c, lot, _), p in costs.items() if c is None}
    if not detached:
        return spread(percents)
    side = state.sides[index]
    steps = min(DETACHMENT_STEPS, sum(unit.heads for unit in side.fighting))
    chances = np.zeros(steps + 2 * len(side.fighting) + 2)
    for percent in percents.nonzero()[0].tolist():
        _add_between(chances, percents[percent : percent + 1], percent * steps / 100)
    for lot, chance in detached.items():
        lost = _detachments(side, lot, steps)
        chances[: len(lost)] += chance * lost
    result = spread(chances, 100 / steps)
    return Spread(result.mean, min(100, result.low), min(100, result.high))


def _detachments(side: Side, lot: Lot, steps: int) -> Chances:
    heads = sum(unit.heads for unit in side.fighting)
    chances, die = np.ones(1), DETACHMENT_DIE.sides
    for unit in side.fighting:
        losses = [detachment_loss(unit.heads, face + 1, lot) for face in range(die)]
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
