"""Attrition's questions, and how the battle stands, for the referee's table."""

from collections.abc import Mapping

from battles.systems.attrition.narration import clock
from battles.systems.attrition.redaction import moment
from battles.systems.prompts import PLAY_IT_OUT, Move, Prompt, worded
from battles.visible.battles import SideLabels
from battles.visible.report_parts import Balance
from campaign.display.words import listed
from rules.attrition.events import AttritionState, PartyMoved
from rules.attrition.strength import LONG_BATTLE, LONG_BATTLE_TURNS, TOO_FEW, scale_for
from rules.attrition.zones import obstacle
from rules.dice import Throw
from rules.questions import Question
from rules.values import SIDES, other

PLAYERS_ROLLS: Mapping[str, str] = {"attrition": "this turn"}
MEETINGS = {
    "beaten": "The party beats them, which wins the battle",
    "fled": "They flee, which wins the battle",
    "undecided": "Neither gives way",
    "party beaten": "The party is driven off",
}
NO_PARTY = "No party is on the field, so the zones are only a map: nobody moves between them."


def balance(state: AttritionState) -> Balance:
    advice = f"{_scale_advice(state)} {_idle_zones(state)}".strip()
    if _idle_zones(state):
        advice += " To use them, say which side the party is with."
    return Balance("{:,} : {:,}".format(*state.left), "manpower", advice=advice)


def _idle_zones(state: AttritionState) -> str:
    return NO_PARTY if state.zones and state.setup.party is None else ""


def _scale_advice(state: AttritionState) -> str:
    if state.setup.paper:
        return ""
    if min(state.start) > LONG_BATTLE:
        scale = scale_for(min(state.start) * state.setup.scale)
        return (
            f"Expect over {LONG_BATTLE_TURNS} turns. "
            f"A scale of {scale:,} is quicker, and leaves more to luck."
        )
    if max(state.start) < TOO_FEW:
        return (
            f"Under {TOO_FEW} a side, both armies usually break at once. 12d20 suits this better."
        )
    return ""


def progress(state: AttritionState) -> str:
    return f"{moment(state)} · {clock(state.turns)}"


def moves(state: AttritionState) -> list[Move]:
    if state.setup.party is None or state.outcome:
        return []
    here = state.zone(state.party_at)
    return [
        Move(zone.key, zone.name, obstacle(here, zone), PartyMoved(zone), PartyMoved(zone, True))
        for zone in state.zones
        if zone is not here
    ]


def prompt(state: AttritionState, question: Question, labels: SideLabels) -> Prompt:
    choices = {
        "meeting": ("How it went", MEETINGS),
        "capture": ("The capture", {"yes": "Take them", "no": "Fight on"}),
    } | {f"retreat-{s}": (labels.names[s], {"yes": "Retreat", "no": "Fight on"}) for s in SIDES}
    title, hint = _heading(state, question, labels)
    asked = worded(question, labels, title, hint, lambda t: throw_label(state, t, labels), choices)
    return asked._replace(note=question.topic == "meeting")


def _heading(state: AttritionState, question: Question, labels: SideLabels) -> tuple[str, str]:
    side, now = question.side or 0, f"Turn {state.turns + 1}, at {clock(state.turns)}"
    match question.topic:
        case "encounter":
            return f"{now}: the Encounter Die", ""
        case "attrition":
            return f"{now}: the Attrition Roll", _idle_zones(state)
        case "retreat":
            wavering = listed(labels.within(choice.side or 0) for choice in question.choices)
            return f"Over half lost by {wavering}", ""
        case "capture":
            title = f"{labels.names[side]} can capture {labels.within(other(side))}"
            return title, "Half are taken, and the others flee."
    return "The party meets the enemy party", PLAY_IT_OUT


def throw_label(state: AttritionState, throw: Throw, labels: SideLabels) -> str:
    die = f"d{throw.dice[0].sides}"
    if throw.side is None:
        return f"Encounter Die, {die}"
    return (
        f"{labels.names[throw.side]}, {die}{'' if throw.key.startswith('d100') else ' for losses'}"
    )
