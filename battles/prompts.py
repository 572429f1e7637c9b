"""The rules' questions, in the words that the battle page asks them."""

from typing import NamedTuple

from battles.forms.side import WAYS_OUT
from battles.reports.sight import Sight
from battles.reports.telling import clock
from battles.reports.telling_twelve_d20 import morale_test
from campaign.words import counted, listed
from rules.attrition.events import Grind
from rules.dice import Throw, each_die, notation
from rules.questions import Choice, Question
from rules.state import State
from rules.twelve_d20.events import Melee
from rules.values import SIDES, other

ENDINGS = {
    "retreat": "A retreat",
    "rout": "A rout",
    "slaughter": "A slaughter",
    "capture": "A capture: half are taken, half flee",
    "destroyed": "Destruction",
    "surrender": "A surrender",
    "called off": "Called off",
}
MEETINGS = {
    "beaten": "The party beats them, which wins the battle",
    "fled": "They flee, which wins the battle",
    "undecided": "Neither gives way",
    "party beaten": "The party is driven off",
}
_SCENES = {
    "success": "Success: one more die next round",
    "no effect": "Failure, with no effect",
    "one less": "Failure: one die less next round",
    "lost": "Failure: the battle is lost",
}
_VERDICTS = {"pass": "Pass", "fail": "Fail", "dead": "Dead", "none": "None escape"}
_ROLLED_FOR_YOU = "Leave a box empty and it is rolled for you."


class Box(NamedTuple):
    key: str
    label: str
    colour: str
    placeholder: str
    verdicts: dict[str, str]


class Options(NamedTuple):
    key: str
    legend: str
    labels: dict[str, str]
    prefilled: str


class Prompt(NamedTuple):
    title: str
    hint: str
    boxes: list[Box]
    options: list[Options]
    button: str
    note: bool
    dice_bot: str


def prompt(state: State, question: Question, sight: Sight) -> Prompt:
    title, hint = _heading(state, question, sight)
    dice_bot = ""
    if question.topic == "round":
        dice_bot = "-".join(f"({notation(throw.dice)}kh1)" for throw in question.throws)
    return Prompt(
        title,
        f"{hint} {_ROLLED_FOR_YOU if question.throws else ''}".strip(),
        [_box(state, sight, throw) for throw in question.throws],
        [_options(choice, sight) for choice in question.choices],
        "Roll" if question.throws else "Record it",
        question.topic in ("scene", "meeting"),
        dice_bot,
    )


def _heading(state: State, question: Question, sight: Sight) -> tuple[str, str]:
    side = question.side or 0
    name = sight.name_within(side)
    match question.topic, state:
        case "round", Melee(rounds=rounds, edge=edge):
            first, second = (throw.dice[0].count for throw in question.throws)
            change = {1: " One die was won in the scene.", -1: " The scene cost a die."}
            title = f"Round {rounds + 1}: {counted(first, 'die', 'dice')} against {second}"
            return title, change.get(sum(edge), "").strip()
        case "scene", _:
            return (
                "A tie: the player characters have their scene",
                "Play it out, then say how it went.",
            )
        case "morale", _:
            return f"Morale check for {name}", f"{morale_test(state, side).capitalize()}."
        case "casualties", _:
            return "Casualties", ""
        case "dodge", _:
            way = state.setup.house.dodge
            return "Dodge saves", f"At or {way} Dodge escapes; a miss by 10 or more is death."
        case "encounter", Grind(turns=turns):
            return f"Turn {turns + 1}, at {clock(turns)}: the Encounter Die", ""
        case "attrition", Grind(turns=turns):
            return f"Turn {turns + 1}, at {clock(turns)}: the Attrition Roll", ""
        case "retreat", _:
            wavering = listed(sight.name_within(choice.side or 0) for choice in question.choices)
            return f"Over half lost by {wavering}", ""
        case "capture", _:
            beaten = sight.name_within(other(side))
            return (
                f"{sight.names[side]} can capture {beaten}",
                "Half are taken, and the others flee.",
            )
        case "meeting", _:
            return "The party meets the enemy party", "Play it out, then say how it went."
    return "How did it end?", "You can enter the losses next."


def throw_label(state: State, sight: Sight, throw: Throw) -> str:
    if throw.side is None:
        return f"Encounter Die, {notation(throw.dice)[1:]}"
    side, name = state.sides[throw.side], sight.names[throw.side]
    if "dead" in throw.verdicts:
        return next(f"{c.name}, Dodge {c.dodge}" for c in side.characters if c.key == throw.key)
    if state.outcome and not throw.key.startswith("casualties"):
        unit = next(unit for unit in side.units if unit.key == throw.key)
        return f"{name}: {unit.name or sight.troops(throw.side, unit.heads, unit.type)}, d6"
    if isinstance(state, Grind):
        return f"{name}, {'d100' if throw.key.startswith('d100') else 'd20 for losses'}"
    return f"{name}, {notation(throw.dice)}{' percent escape' if 'none' in throw.verdicts else ''}"


def _box(state: State, sight: Sight, throw: Throw) -> Box:
    dice = each_die(throw.dice)
    return Box(
        throw.key,
        throw_label(state, sight, throw),
        "" if throw.side is None else sight.colours[throw.side],
        f"the dice, or the {throw.keep}" if dice[1:] else f"1 to {dice[0]}",
        {verdict: _VERDICTS[verdict] for verdict in throw.verdicts},
    )


def _options(choice: Choice, sight: Sight) -> Options:
    sides = {str(index): sight.names[index] for index in SIDES}
    legend, labels = {
        "way-out": ("The way out", WAYS_OUT | {"none": "None: a slaughter, with no check"}),
        "scene": ("How it went", _SCENES),
        "whose": ("Whose scene it is", sides),
        "meeting": ("How it went", MEETINGS),
        "capture": ("The capture", {"yes": "Take them", "no": "Fight on"}),
        "victor": ("Victor", sides | {"none": "Neither"}),
        "ending": ("How it ended", ENDINGS),
    }.get(choice.key) or (sight.names[choice.side or 0], {"yes": "Retreat", "no": "Fight on"})
    offered = {option: labels[option] for option in choice.options}
    return Options(choice.key, legend, offered, choice.usual if choice.prefilled else "")
