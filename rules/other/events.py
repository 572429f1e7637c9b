"""What can happen under other rules, and the state that it leaves."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec.structs import replace

from rules.dice import Roll
from rules.forces import Unit
from rules.state import Event, Percent, State
from rules.values import Frozen, Heads, Key, Pair, SideIndex, Text


class SidesDrawnUp(Event, frozen=True, tag="sides drawn up"):
    """Marks the start, or a change of forces. The totals are plain sums, so none is kept."""


class Losses(Frozen, frozen=True):
    """One side's, at one time."""

    lost: dict[Key, Heads] = {}
    whole: tuple[Key, ...] = ()  # the units that were ticked off
    percent: Percent | None = None  # of the others, if it was given as one


class RoundPlayed(Event, frozen=True, tag="round played"):
    """A round, or as much of it as is known so far. Its words are the step's note."""

    formulas: Pair[Text] = ("", "")
    rolls: Pair[Roll | None] = (None, None)
    losses: Pair[Losses] = (Losses(), Losses())
    asked: Pair[bool] = (False, False)  # that side's players are to roll its formula
    ends_round: bool = True


EVENTS: tuple[type[Event], ...] = (SidesDrawnUp, RoundPlayed)


class OtherState(State, frozen=True):
    rounds: int = 0  # that have begun
    mid_round: bool = False
    lost: dict[str, int] = {}  # heads by unit, over all the rounds
    formulas: Pair[str] = ("", "")
    rolls: Pair[Roll | None] = (None, None)  # each side's latest, while the round goes on
    asked: Pair[bool] = (False, False)
    by_whole_units: bool = False  # the last losses were

    @property
    def next_round(self) -> int:
        return self.rounds + (not self.mid_round)

    def standing(self, side: SideIndex) -> list[Unit]:
        """The units on the field, each with the heads that it has left."""
        left = ((u, u.heads - self.lost.get(u.key, 0)) for u in self.sides[side].fighting)
        return [replace(unit, heads=heads) for unit, heads in left if heads > 0]


def strength(units: Iterable[Unit]) -> Fraction:
    return sum((unit.heads * unit.value for unit in units), Fraction(0))


def apply(state: OtherState, event: Event) -> OtherState:
    if not isinstance(event, RoundPlayed):
        return state
    taken = event.losses[0].lost | event.losses[1].lost
    first, second = (new or old for new, old in zip(event.rolls, state.rolls, strict=True))
    return replace(
        state,
        rounds=state.next_round,
        mid_round=not event.ends_round,
        lost=state.lost | {key: state.lost.get(key, 0) + heads for key, heads in taken.items()},
        formulas=event.formulas,
        rolls=(None, None) if event.ends_round else (first, second),
        asked=event.asked,
        by_whole_units=any(each.whole for each in event.losses) if taken else state.by_whole_units,
    )
