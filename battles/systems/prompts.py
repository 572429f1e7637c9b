"""Questions in the words that the battle page asks them: the parts that systems share."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from battles.visible.battles import SideLabels
from rules.dice import Throw, each_die, notation
from rules.questions import Question
from rules.state import Event
from rules.values import SIDES

ENDINGS = {
    "defeat": "A defeat",
    "retreat": "A retreat",
    "rout": "A rout",
    "slaughter": "A slaughter",
    "capture": "A capture: half are taken, half flee",
    "destroyed": "Destruction",
    "surrender": "A surrender",
    "draw": "A draw",
    "called off": "Called off",
}
WAYS_OUT = {"open": "Open", "chokepoint": "A chokepoint", "none": "None"}
PLAY_IT_OUT = "Play it out, then say how it went."
_VERDICTS = {"pass": "Pass", "fail": "Fail", "dead": "Dead", "none": "None escape"}
_ROLLED_FOR_YOU = "Leave a box empty and it is rolled for you."
_KEEP_HIGHEST = {"Avrae": "kh1", "Dice Maiden": "k1"}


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
    dice_bots: Mapping[str, Sequence[str]] = {}  # by bot, a formula for each box
    template: str = ""  # of the system's own, where boxes and options will not do
    parts: object = None  # what that draws


class Move(NamedTuple):
    key: str
    label: str
    obstacle: str  # why it has to be overruled, if it has
    ruling: Event
    overruled: Event


def worded(
    question: Question,
    labels: SideLabels,
    title: str,
    hint: str = "",
    label: Callable[[Throw], str] = str,
    choices: Mapping[str, tuple[str, Mapping[str, str]]] = {},
) -> Prompt:
    """`choices` has each choice's legend, and the label of each of its options."""
    options = []
    for choice in question.choices:
        legend, texts = choices[choice.key]
        offered = {option: texts[option] for option in choice.options}
        options.append(
            Choices(choice.key, legend, offered, choice.usual if choice.prefilled else "")
        )
    return Prompt(
        title,
        f"{hint} {_ROLLED_FOR_YOU if question.throws else ''}".strip(),
        [_box(throw, label(throw), labels) for throw in question.throws],
        options,
        "Roll these dice" if question.throws else "Record it",
        dice_bots=_dice_bots(question.throws),
    )


def _dice_bots(throws: Sequence[Throw]) -> dict[str, list[str]]:
    """Only keeping the highest needs a formula. Any other roll is written as its label has it."""
    if not throws or any(throw.keep != "highest" for throw in throws):
        return {}
    return {bot: [notation(t.dice) + keep for t in throws] for bot, keep in _KEEP_HIGHEST.items()}


def on_paper(question: Question, labels: SideLabels) -> Prompt:
    victors = side_labels(labels) | {"none": "Neither"}
    choices = {"victor": ("Victor", victors), "ending": ("How it ended", ENDINGS)}
    return worded(
        question, labels, "How did it end?", "You can enter the losses next.", choices=choices
    )


def side_labels(labels: SideLabels) -> dict[str, str]:
    return {str(index): labels.names[index] for index in SIDES}


def _box(throw: Throw, label: str, labels: SideLabels) -> Box:
    dice = each_die(throw.dice)
    return Box(
        throw.key,
        label,
        "" if throw.side is None else labels.colours[throw.side],
        f"the dice, or the {throw.keep}" if dice[1:] else f"1 to {dice[0]}",
        {verdict: _VERDICTS[verdict] for verdict in throw.verdicts},
    )
