"""Which dice are worth showing of a long Attrition battle."""

from battles.systems.attrition.facts import TurnFought
from battles.visible.battles import Fact, VisibleStep
from rules.attrition.events import CaptureAnswered, EncounterRolled, RetreatAnswered
from rules.values import SideIndex

LONG_BATTLE = 10  # turns
# After this many entries, an encounter that has come up before is no longer news.
_PATIENCE = 30


def abridge(steps: list[VisibleStep]) -> list[VisibleStep] | None:
    """Events, notes, rulings and changes of lead, and then the latest roll and the ending."""
    firsts = [step.facts[0] if step.facts else None for step in steps]
    turns = {place: fact for place, fact in enumerate(firsts) if isinstance(fact, TurnFought)}
    if len(turns) <= LONG_BATTLE:
        return None
    kept: list[VisibleStep] = []
    met: set[str] = set()
    turning = {*changes_of_lead(turns), max(turns)}
    for place, step in enumerate(steps):
        news = place in turning or step.decided or _is_news(firsts[place], met, len(kept))
        if news or step.note:
            kept.append(step)
    # A turn is shown whole, or its row of dice would have holes.
    moments = {step.moment for step in kept}
    return [step for step in steps if step.moment in moments]


def _is_news(fact: Fact, met: set[str], told: int) -> bool:
    if not isinstance(fact, EncounterRolled):
        return not isinstance(fact, TurnFought | RetreatAnswered | CaptureAnswered)
    fresh = fact.encounter.text not in met or told < _PATIENCE
    met.add(fact.encounter.text)
    return fresh and fact.needs_the_table


def changes_of_lead(turns: dict[int, TurnFought]) -> dict[int, SideIndex]:
    """Who went ahead: in manpower where both sides' is known, and otherwise in turns won."""
    changes, lead, tally = dict[int, SideIndex](), 0, 0
    for place, (ahead, (first, second)) in turns.items():
        tally += {0: 1, 1: -1, None: 0}[ahead]
        margin = first.left - second.left if first and second else tally
        if margin and margin * lead <= 0:
            changes[place] = 0 if margin > 0 else 1
            lead = margin
    return changes
