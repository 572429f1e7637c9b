"""What the referee decides in an aftermath, and what is usual."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from battles.models import Battle
from battles.values.storage import Aftermath, Loss
from campaign.display.calendar import or_first
from campaign.models import Place
from rules.state import State
from rules.values import Pair, SideIndex, other, round_half_up, share_out


class Destination(NamedTuple):
    place: Place
    days: int


class Decisions(NamedTuple):
    aftermath: Aftermath
    captors: Pair[int | None] = (None, None)  # the domain that holds each side's captives
    taker: int | None = None  # the domain that gets the place
    ends: Mapping[int, Destination] = {}  # by army, where it goes if it does not stay as it is


def usual_captor(state: State, side: SideIndex, domains: Mapping[str, int]) -> int | None:
    enemies = state.sides[other(side)].armies
    return domains[enemies[0].domain.key] if enemies else None


def recovery_day(battle: Battle, chosen: Aftermath) -> int | None:
    """Of its wounded, unless they take the campaign's usual days."""
    return None if chosen.recovery_days is None else or_first(battle.day) + chosen.recovery_days


def share_of_wounded(lost: Sequence[int], percent: int) -> list[int]:
    """Of each unit's losses, how many are only wounded."""
    return share_out(round_half_up(Fraction(sum(lost) * percent, 100)), lost)


def without_the_result(chosen: Aftermath, rolled: Aftermath) -> Aftermath:
    """Less whatever the referee chose because of who had won."""
    losses = {
        key: replace(rolled.losses.get(key, loss), lost=loss.lost, wounded=0)
        for key, loss in chosen.losses.items()
    }
    return replace(chosen, losses=losses, own_wounded=(), fates=rolled.fates, plunder=None)


def carried_over(
    chosen: Aftermath, before: Aftermath, rolled: Aftermath, state: State
) -> Aftermath:
    """The referee's figures, wherever the dice still give what they gave before."""
    losses: dict[str, Loss] = {}
    own: set[str] = set()
    for side, share in zip(state.sides, chosen.shares, strict=True):
        keys = [unit.key for unit in side.units]
        known = all(key in before.losses and key in chosen.losses for key in keys)
        same = [
            known
            and all(
                getattr(before.losses[k], column) == getattr(rolled.losses[k], column) for k in keys
            )
            for column in ("lost", "captured", "fled")
        ]
        lost, captured, fled = ((chosen if kept else rolled).losses for kept in same)
        shares = share_of_wounded([lost[key].lost for key in keys], share or 0)
        for unit, wounded in zip(side.units, shares, strict=True):
            key, dead = unit.key, lost[unit.key].lost
            if known and (key in chosen.own_wounded or share is None):
                wounded = min(dead, chosen.losses[key].wounded)
                own.add(key)
            taken = min(captured[key].captured, unit.heads - dead)
            losses[key] = Loss(dead, wounded, taken, min(fled[key].fled, unit.heads - dead - taken))
    fates = {
        key: chosen.fates.get(key, fate) if before.fates.get(key) == fate else fate
        for key, fate in rolled.fates.items()
    }
    return replace(
        chosen,
        losses=losses,
        fates=fates,
        own_wounded=tuple(k for k in chosen.own_wounded if k in own),
        rolled=None,
        outcome=None,
    )
