"""A battle under other rules. The referee decides everything, and the losses are added up."""

from typing import cast

from rules.dice import Roll, Throw
from rules.forces import even_losses
from rules.other.events import EVENTS as EVENTS
from rules.other.events import OtherState, SidesDrawnUp
from rules.other.events import apply as apply
from rules.other.formulas import read_formula
from rules.other.rounds import ENDINGS as ENDINGS
from rules.other.rounds import RoundQuestion, RoundTold
from rules.questions import Answer, Question
from rules.state import Ending, Event, LossesCounted, Setup
from rules.values import SIDES, RuleError, SideIndex

MUTUAL_ENDINGS: tuple[Ending, ...] = ("retreat", "destroyed")


def blank(setup: Setup) -> OtherState:
    return OtherState(setup, setup.sides)


def count_strength(before: OtherState, state: OtherState) -> SidesDrawnUp:
    if not all(side.fighting for side in state.sides):
        raise RuleError("A side with no troops cannot fight.")
    return SidesDrawnUp()


def prepare(state: OtherState) -> list[Event]:
    return []


def ask(state: OtherState) -> Question | None:
    if state.outcome:
        return None
    return RoundQuestion(
        "round",
        tuple(read_formula(state.formulas[s], f"dice-{s}", s) for s in SIDES if state.asked[s]),
        standing=(tuple(state.standing(0)), tuple(state.standing(1))),
        thrown=(state.rolls[0] is not None, state.rolls[1] is not None),
    )


def answer(state: OtherState, question: Question, given: Answer) -> list[Event]:
    return list(cast(RoundTold, given).events)


def rule(state: OtherState, ruling: Event) -> list[Event]:
    return []


def losses_are_known(state: OtherState) -> bool:
    return True


def count_losses(state: OtherState, side: SideIndex) -> LossesCounted:
    """Those of every round, unless the referee has set a percentage or called it destroyed."""
    own, percent = state.sides[side], state.set_percents[side]
    lost = {unit.key: state.lost.get(unit.key, 0) for unit in own.units}
    if percent is not None:
        lost |= even_losses(own.fighting, percent)
    elif state.lost_by(side) == "destroyed":
        lost |= {unit.key: unit.heads for unit in own.fighting}
    return LossesCounted(side, lost, percent=percent)


def usual_losses(state: OtherState, side: SideIndex) -> LossesCounted:
    return count_losses(state, side)


def correctable(state: OtherState) -> list[Throw]:
    return []


def correct(state: OtherState, throw: Throw, roll: Roll) -> list[Event]:
    return []
