"""What the referee decides in an aftermath, and what is usual."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from battles.storage import Aftermath
from rules.state import State
from rules.values import Pair, SideIndex, other, round_half_up, share_out


class Decisions(NamedTuple):
    aftermath: Aftermath
    captors: Pair[int | None] = (None, None)  # the domain that holds each side's captives
    taker: int | None = None  # the domain that gets the holding


def usual_captor(state: State, side: SideIndex, domains: Mapping[str, int]) -> int | None:
    enemies = state.sides[other(side)].armies
    return domains[enemies[0].domain.key] if enemies else None


def share_of_wounded(lost: Sequence[int], percent: int) -> list[int]:
    """Of each unit's losses, how many are only wounded."""
    return share_out(round_half_up(Fraction(sum(lost) * percent, 100)), lost)
