"""Exact odds for an Attrition battle, up to the turn in which a side has lost over half."""

import numpy as np

from rules.attrition.events import AttritionState
from rules.attrition.strength import scale_for
from rules.attrition.turns import ATTRITION_DIE, LOSS_DIE, LOWER_TOTAL_PENALTY, breaking_point
from rules.chances import Chances, Spread, difference, one_die, spread
from rules.values import SIDES, Frozen, Pair, RuleError

MAX_ODDS_MANPOWER = 2000


class Forecast(Frozen, frozen=True):
    victory: Pair[float]
    both_break: float
    mean_turns: float  # counting those already fought
    manpower_lost: Pair[Spread]


def forecast(state: AttritionState) -> Forecast:
    if max(state.start) > MAX_ODDS_MANPOWER:
        weaker, stronger = (points * state.setup.scale for points in sorted(state.start))
        scale = max(scale_for(weaker), scale_for(stronger, MAX_ODDS_MANPOWER))
        raise RuleError(
            f"Odds are worked out for up to {MAX_ODDS_MANPOWER:,} manpower a side. "
            f"Choose a larger scale, such as {scale:,}."
        )
    spent = [state.start[s] - state.left[s] for s in SIDES]
    rows, columns = (breaking_point(state.start[s]) - spent[s] for s in SIDES)
    if min(rows, columns) <= 0:
        raise RuleError("A side has already lost over half, which is as far as the odds look.")
    lead = state.left[0] + state.bonus[0] - state.left[1] - state.bonus[1]
    reached = _reach(rows, columns, lead)
    turns = float(reached[:rows, :columns].sum())
    reached[:rows, :columns] = 0
    first, second = (_lost(reached.sum(1 - s), spent[s], state.start[s]) for s in SIDES)
    return Forecast(
        (float(reached[:rows].sum()), float(reached[:, :columns].sum())),
        float(reached[rows:, columns:].sum()),
        state.turns + turns,
        (first, second),
    )


def _reach(rows: int, columns: int, lead: int) -> Chances:
    """The chance of ever standing at each (first side's further loss, second side's).

    Every turn costs both sides something, so a row depends only on the rows above it.
    """
    faces, penalty, die = LOSS_DIE.sides, LOWER_TOTAL_PENALTY, ATTRITION_DIE.sides
    # The first side's lead before the dice, for each value of (column − row).
    leads = max(-die - rows - columns, min(die + rows + columns, lead))
    needed = die + 1 - np.clip(leads + np.arange(1 - rows, columns), -die, die)
    swing = np.pad(difference(one_die(die), one_die(die)), 1)
    level, behind = swing[needed], (swing.cumsum() - swing)[needed]
    ahead = np.clip(1 - level - behind, 0, 1)

    box = np.full(faces, 1 / faces**2)
    reached = np.zeros((rows + faces + penalty, columns + faces + penalty))
    reached[0, 0] = 1
    # What leaves each row when the first side pays the plain die, and when it pays the penalty.
    plain, penalised = np.zeros((2, rows + 2 * (faces + penalty), columns + penalty))
    top = faces + penalty
    for row in range(len(reached)):
        at = row + top
        if row:
            arriving = plain[at - faces : at].sum(0) + penalised[at - top : at - penalty].sum(0)
            reached[row, 1:] = np.convolve(arriving, box)
        if row < rows:
            here, window = reached[row, :columns], slice(rows - 1 - row, rows - 1 - row + columns)
            plain[at, :columns] = here * level[window]
            plain[at, penalty:] += here * ahead[window]
            penalised[at, :columns] = here * behind[window]
    return reached


def _lost(further: Chances, spent: int, start: int) -> Spread:
    lost = np.minimum(start, spent + np.arange(len(further)))
    return spread(np.bincount(lost, further).astype(np.float64))
