"""Questions in the words that the battle page asks them: the parts that systems share."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from battles.secrecy.sight import Sight
from rules.dice import Throw, each_die
from rules.questions import Question
from rules.state import Event
from rules.values import SIDES

ENDINGS = {
    "retreat": "A retreat",
    "rout": "A rout",
    "slaughter": "A slaughter",
    "capture": "A capture: half are taken, half flee",
    "destroyed": "Destruction",
    "surrender": "A surrender",
    "called off": "Called off",
}
WAYS_OUT = {"open": "Open", "chokepoint": "A chokepoint", "none": "None"}
PLAY_IT_OUT = "Play it out, then say how it went."
_VERDICTS = {"pass": "Pass", "fail": "Fail", "dead": "Dead", "none": "None escape"}
_ROLLED_FOR_YOU = "Leave a box empty and it is rolled for you."


class Box(NamedTuple):
    key: str
    label: str
    colour: str
    placeholder: str
    verdicts: dict[str, str]


class Choices(NamedTuple):
    key: str
    legend: str
    labels: dict[str, str]
    prefilled: str


class Prompt(NamedTuple):
    title: str
    hint: str
    boxes: list[Box]
    options: list[Choices]
    button: str
    note: bool = False  # there is something to write down for the report
    dice_bot: str = ""


class Move(NamedTuple):
    key: str
    label: str
    obstacle: str  # why it has to be overruled, if it has
    ruling: Event
    overruled: Event


def worded(
    question: Question,
    sight: Sight,
    title: str,
    hint: str = "",
    label: Callable[[Throw], str] = str,
    choices: Mapping[str, tuple[str, Mapping[str, str]]] = {},
) -> Prompt:
    """`choices` has each choice's legend, and the label of each of its options."""
    options = []
    for choice in question.choices:
        legend, labels = choices[choice.key]
        offered = {option: labels[option] for option in choice.options}
        options.append(
            Choices(choice.key, legend, offered, choice.usual if choice.prefilled else "")
        )
    return Prompt(
        title,
        f"{hint} {_ROLLED_FOR_YOU if question.throws else ''}".strip(),
        [_box(throw, label(throw), sight) for throw in question.throws],
        options,
        "Roll" if question.throws else "Record it",
    )


def on_paper(question: Question, sight: Sight) -> Prompt:
    victors = side_labels(sight) | {"none": "Neither"}
    choices = {"victor": ("Victor", victors), "ending": ("How it ended", ENDINGS)}
    return worded(
        question, sight, "How did it end?", "You can enter the losses next.", choices=choices
    )


def side_labels(sight: Sight) -> dict[str, str]:
    return {str(index): sight.names[index] for index in SIDES}


def _box(throw: Throw, label: str, sight: Sight) -> Box:
    dice = each_die(throw.dice)
    return Box(
        throw.key,
        label,
        "" if throw.side is None else sight.colours[throw.side],
        f"the dice, or the {throw.keep}" if dice[1:] else f"1 to {dice[0]}",
        {verdict: _VERDICTS[verdict] for verdict in throw.verdicts},
    )
