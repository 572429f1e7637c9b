"""12d20's questions, and how the battle stands, for the referee's table."""

from collections.abc import Mapping

from battles.systems.prompts import PLAY_IT_OUT, WAYS_OUT, Move, Prompt, side_labels, worded
from battles.systems.twelve_d20.narration import ratio_working, to_pass
from battles.systems.twelve_d20.redaction import morale_test
from battles.visible.battles import SideLabels
from battles.visible.report_parts import Balance
from campaign.display.words import counted, troops
from rules.dice import Throw, notation
from rules.questions import Question
from rules.twelve_d20.events import TwelveD20State
from rules.twelve_d20.saves import DEADLY_MARGIN

PLAYERS_ROLLS: Mapping[str, str] = {
    "round": "this round",
    "morale": "morale",
    "casualties": "casualties",
    "dodge": "Dodge",
}
_SCENES = {
    "success": "Success: one more die next round",
    "no effect": "Failure, with no effect",
    "one less": "Failure: one die less next round",
    "lost": "Failure: the battle is lost",
}


def balance(state: TwelveD20State) -> Balance:
    return Balance("{} : {}".format(*state.ratio), "dice", ratio_working(state.values, state.ratio))


def progress(state: TwelveD20State) -> str:
    return f"After round {state.rounds}" if state.rounds else ""


def moves(state: TwelveD20State) -> list[Move]:
    return []


def prompt(state: TwelveD20State, question: Question, labels: SideLabels) -> Prompt:
    choices = {
        "way-out": ("The way out", WAYS_OUT | {"none": "None: a slaughter, with no check"}),
        "scene": ("How it went", _SCENES),
        "whose": ("Whose scene it is", side_labels(labels)),
    }
    title, hint = _heading(state, question, labels)
    asked = worded(question, labels, title, hint, lambda t: throw_label(state, t, labels), choices)
    return asked._replace(note=question.topic == "scene")


def _heading(state: TwelveD20State, question: Question, labels: SideLabels) -> tuple[str, str]:
    side = question.side or 0
    match question.topic:
        case "round":
            first, second = (throw.dice[0].count for throw in question.throws)
            change = {1: "One die was won in the scene.", -1: "The scene cost a die."}
            title = f"Round {state.rounds + 1}: {counted(first, 'die', 'dice')} against {second}"
            return title, change.get(sum(state.edge), "")
        case "scene":
            return "A tie: the player characters have their scene", PLAY_IT_OUT
        case "morale":
            test = to_pass(morale_test(state, side)).capitalize()
            return f"Morale check for {labels.within(side)}", f"{test}."
        case "dodge":
            way = state.setup.house.dodge
            return (
                "Dodge saves",
                f"At or {way} Dodge escapes; a miss by {DEADLY_MARGIN} or more is death.",
            )
    return "Casualties", ""


def throw_label(state: TwelveD20State, throw: Throw, labels: SideLabels) -> str:
    index, dice = throw.side or 0, notation(throw.dice)
    side, name = state.sides[index], labels.names[index]
    if "dead" in throw.verdicts:
        return next(f"{c.name}, Dodge {c.dodge}" for c in side.characters if c.key == throw.key)
    if state.outcome and not throw.key.startswith("casualties"):
        unit = next(unit for unit in side.units if unit.key == throw.key)
        return f"{name}: {unit.name or troops(unit.heads, unit.type)}, {dice[1:]}"
    return f"{name}, {dice}{' percent escape' if 'none' in throw.verdicts else ''}"
