"""Exact odds for a 12d20 battle, from its set-up or from any point before it is decided."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np

from rules.chances import Chances, Spread, difference, highest_of, total_of
from rules.twelve_d20.casualties import RESULTS, Result, cost
from rules.twelve_d20.events import TwelveD20State
from rules.twelve_d20.odds_of_losses import Costs, percent_lost
from rules.twelve_d20.rounds import SCENE_DICE, SceneResult, band, dice_in_hand
from rules.twelve_d20.saves import morale_dice, morale_holds
from rules.values import SIDES, Frozen, Pair, SideIndex, other, with_side

# Battles longer than this many more rounds are rarer than one in a million million.
_HORIZON = 64

_GOES_ON = np.array([band(gap) == "goes on" for gap in range(20)])
_OUTRIGHT = np.array([band(gap) == "slaughter" for gap in range(20)])
_SLAUGHTER: list[tuple[Result, float]] = [("slaughter", 1.0)]


class Scenes(Frozen, frozen=True):
    """What to assume about ties."""

    side: SideIndex
    success: float = 0.5
    failure: SceneResult = "no effect"


class Forecast(Frozen, frozen=True):
    outcomes: Pair[dict[Result, float]]
    mean_rounds: float
    percent_lost: Pair[Spread]


class _Ending(NamedTuple):
    chance: float
    by_round: Chances | None  # the same, split by how many more rounds it takes
    loser: SideIndex
    slaughtered: bool
    hand: Pair[int]  # the last round's dice
    gap: int


def leads(hand: Pair[int]) -> Chances:
    """The chance that the first side's highest die leads by −19 … 19."""
    return difference(highest_of(hand[0], 20), highest_of(hand[1], 20))[1:-1]


def forecast(state: TwelveD20State, scenes: Scenes | None = None) -> Forecast:
    outcomes: Pair[dict[Result, float]] = dict.fromkeys(RESULTS, 0.0), dict.fromkeys(RESULTS, 0.0)
    costs: Pair[Costs] = defaultdict(float), defaultdict(float)
    method = state.setup.house.casualties
    fates = [_after_morale(state, side) for side in SIDES]
    chokepoints = [side.way_out == "chokepoint" for side in state.sides]
    endings, more_rounds = _endings(state, scenes)
    for chance, by_round, loser, slaughtered, hand, gap in endings:
        victor, weight = other(loser), chance if by_round is None else by_round
        outcomes[victor]["victory"] += chance
        won = cost(method, "victory", False, True, hand[loser], gap)
        costs[victor][won, "victory", None] += weight
        for result, share in _SLAUGHTER if slaughtered else fates[loser]:
            outcomes[loser][result] += chance * share
            lost = cost(method, result, chokepoints[loser], True, hand[victor], gap)
            costs[loser][lost, result, won if lost and lost.times_victor else None] += (
                weight * share
            )
    first, second = (percent_lost(state, side, costs[side]) for side in SIDES)
    return Forecast(outcomes, state.rounds + more_rounds, (first, second))


def _after_morale(state: TwelveD20State, index: SideIndex) -> list[tuple[Result, float]]:
    house, side = state.setup.house, state.sides[index]
    if side.way_out == "none":
        return _SLAUGHTER
    totals = total_of(morale_dice(house)).tolist()
    holds = min(1.0, sum(p for total, p in enumerate(totals) if morale_holds(house, side, total)))
    return [("retreat", holds), ("rout", 1 - holds)]


def _endings(state: TwelveD20State, scenes: Scenes | None) -> tuple[list[_Ending], float]:
    """Every way to end that the casualty method can tell apart, and the mean of rounds to come."""
    results: dict[SceneResult, float] = {"no effect": 1.0}
    if scenes:
        results = {"success": scenes.success, scenes.failure: 1 - scenes.success}
    whose, scene_lost = scenes.side if scenes else 0, results.get("lost", 0.0)
    # A round is fought with no edge, with one from a scene, or with the present one.
    edges = [(0, 0), *(with_side((0, 0), whose, SCENE_DICE[r]) for r in results), state.edge]
    after_scene = np.array([0, *(0 if r == "lost" else p for r, p in results.items()), 0])
    endings, reached = [], np.zeros((1, len(edges)))  # [round to come, edge]
    if state.last and (state.beaten is not None or state.scene_due):
        first, second = (roll.dice[0].count for roll in state.last.rolls)
        chance, loser = (scene_lost, whose) if state.beaten is None else (1.0, state.beaten)
        now = chance * np.eye(1, _HORIZON + 1)[0]
        endings.append(_Ending(chance, now, loser, False, (first, second), state.last.difference))
        reached += after_scene if state.scene_due else 0
    else:
        reached[0, -1] = 1

    hands = [dice_in_hand(state.ratio, edge) for edge in edges]
    by_hand = {hand: leads(hand) for hand in set(hands)}
    lead = np.array([by_hand[hand] for hand in hands])
    behind = np.array([lead[:, 19::-1], lead[:, 19:]])  # [loser, edge, difference]
    onward = np.outer(lead[:, 19], after_scene)
    onward[:, 0] += (behind @ _GOES_ON).sum(0)
    behind[:, :, _GOES_ON] = 0
    behind[whose, :, 0] *= scene_lost
    behind[other(whose), :, 0] = 0
    while len(reached) < _HORIZON:
        reached, onward = np.concatenate([reached, reached @ onward]), onward @ onward

    if state.setup.house.casualties == "standard":  # it reads the rounds, and not the last one
        for loser, slaughtered in product(SIDES, (False, True)):
            by_round = np.append(0, reached @ behind[loser] @ (slaughtered == _OUTRIGHT))
            endings.append(_Ending(float(by_round.sum()), by_round, loser, slaughtered, (1, 1), 0))
    else:
        for loser, chances in zip(SIDES, (behind * reached.sum(0)[:, None]).tolist(), strict=True):
            endings += (
                _Ending(chance, None, loser, bool(_OUTRIGHT[gap]), hand, gap)
                for hand, by_gap in zip(hands, chances, strict=True)
                for gap, chance in enumerate(by_gap)
                if chance
            )
    return endings, float(reached.sum())
