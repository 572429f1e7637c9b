"""The form for a round under other rules, and how the battle stands, for the referee's table."""

from collections.abc import Mapping
from typing import NamedTuple

from battles.systems.other.narration import figure
from battles.systems.prompts import ENDINGS, Choices, Move, Prompt, side_labels
from battles.values.knowledge import Knowledge
from battles.visible.battles import SideLabels
from battles.visible.hands import hand
from battles.visible.report_parts import Balance, Hand
from campaign.display.words import labelled, troops
from rules.dice import Throw, notation
from rules.other import rounds
from rules.other.events import OtherState, strength
from rules.questions import Question
from rules.values import SIDES, SideIndex

PLAYERS_ROLLS: Mapping[str, str] = {"round": "this round"}
_HINT = (
    "Every part is optional. Rolling keeps the round open, so that its losses can follow. "
    "Dice can be 1d100, 3d6kh2, or 24d20 counting 16 or more."
)


class UnitTick(NamedTuple):
    box: str
    label: str
    heads: int
    strength: float
    shown: str  # its strength


class SideBoxes(NamedTuple):
    name: str
    colour: str
    formula: str
    thrown: Hand | None  # earlier in this round
    units: list[UnitTick]


class RoundForm(NamedTuple):
    sides: list[SideBoxes]
    measure: str
    by_whole_units: bool
    victor: Choices
    ending: Choices
    keys: list[str]  # of the boxes that can say what is wrong with them


def balance(state: OtherState) -> Balance:
    both = [strength(state.standing(side)) for side in SIDES]
    shown = (figure(each / (min(both) or 1)) for each in both)
    return Balance(" : ".join(shown), f"in {state.setup.measure or 'heads'}")


def progress(state: OtherState) -> str:
    if state.mid_round and not state.outcome:
        return f"In round {state.rounds}"
    return f"After round {state.rounds}" if state.rounds else ""


def moves(state: OtherState) -> list[Move]:
    return []


def throw_label(state: OtherState, throw: Throw, labels: SideLabels) -> str:
    return f"{labels.names[throw.side or 0]}, {notation(throw.dice, throw.scoring)}"


def prompt(state: OtherState, question: Question, labels: SideLabels) -> Prompt:
    # With none chosen it is a defeat or a draw, as the victor has it.
    endings = {each: ENDINGS[each] for each in rounds.ENDINGS if each not in ("defeat", "draw")}
    boxes = [f"{box}-{side}" for box in ("formula", "dice", "percent", "heads") for side in SIDES]
    form = RoundForm(
        [_side(state, side, labels) for side in SIDES],
        state.setup.measure,
        state.by_whole_units,
        Choices("victor", "Who won", side_labels(labels) | {"none": "Neither"}, "unsaid"),
        Choices(
            "ending",
            "How",
            {"": "Say no more"} | endings | {"destroyed": "Destruction, to the last man"},
            "",
        ),
        [*boxes, "victor", "ending", "note"],
    )
    title = f"Round {state.next_round}"
    return Prompt(title, _HINT, [], [], "Record the round", template="other/round.html", parts=form)


def _side(state: OtherState, side: SideIndex, labels: SideLabels) -> SideBoxes:
    whose, roll = Knowledge.of_referee().armies_to_name(state.sides[side]), state.rolls[side]
    units = [
        UnitTick(
            f"whole-{unit.key}",
            labelled(unit.name, troops(unit.heads, unit.type))
            + (f" ({whose[unit.army]})" if unit.army in whose else ""),
            unit.heads,
            float(total := unit.heads * unit.value),
            figure(total),
        )
        for unit in state.standing(side)
    ]
    thrown = hand(labels, side, roll, True, "This round") if roll else None
    return SideBoxes(labels.names[side], labels.colours[side], state.formulas[side], thrown, units)
