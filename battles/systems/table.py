"""Every rule system, by the name that its battles store. The first is the usual one."""

from typing import Any

from battles.systems import attrition, other, twelve_d20
from battles.systems.prompts import Prompt, on_paper
from battles.systems.protocol import System
from battles.visible.battles import SideLabels
from rules import battle as rules
from rules.state import State

SYSTEMS: dict[str, System[Any]] = {"12d20": twelve_d20, "attrition": attrition, "other": other}
USUAL_SYSTEM = next(iter(SYSTEMS))


def system_of(state: State) -> System[State]:
    return SYSTEMS[state.setup.system]


def prompt(state: State, labels: SideLabels) -> Prompt | None:
    question = rules.ask(state)
    if question is None:
        return None
    if state.setup.paper:
        return on_paper(question, labels)
    return system_of(state).prompt(state, question, labels)
