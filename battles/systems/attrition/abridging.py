"""What is worth telling of a long Attrition battle."""

from typing import cast

from battles.play.played import Played
from battles.secrecy.sight import Sight
from battles.systems.attrition.narration import higher
from rules.attrition.events import (
    AttritionRolled,
    CaptureAnswered,
    EncounterRolled,
    RetreatAnswered,
)
from rules.state import Event

LONG_BATTLE = 10  # turns
# After this many entries, an encounter that has come up before is no longer news.
_PATIENCE = 30


def abridge(steps: list[Played], sight: Sight) -> list[Played] | None:
    """Events, notes, rulings and changes of lead, and then the latest roll and the ending."""
    kept: list[Played] = []
    met: set[str] = set()
    rolls = [step for step in steps if isinstance(step.events[0], AttritionRolled)]
    if len(rolls) <= LONG_BATTLE:
        return None
    turning = _changes_of_lead(rolls, sight) | {rolls[-1].pk}
    for step in steps:
        news = (
            step.pk in turning
            or bool(step.after.outcome)
            or _is_news(step.events[0], met, len(kept))
        )
        # A note that this audience cannot read must not make a step stand out.
        if news or (step.note and (sight.referee or not step.private)):
            kept.append(step)
    return kept


def _is_news(event: Event, met: set[str], told: int) -> bool:
    if not isinstance(event, EncounterRolled):
        return not isinstance(event, AttritionRolled | RetreatAnswered | CaptureAnswered)
    fresh = event.encounter.text not in met or told < _PATIENCE
    met.add(event.encounter.text)
    return fresh and event.encounter.kind != "quiet"


def _changes_of_lead(rolls: list[Played], sight: Sight) -> set[int]:
    changes, lead, tally = set(), 0, 0
    for step in rolls:
        roll = cast(AttritionRolled, step.events[0])
        tally += {0: 1, 1: -1, None: 0}[higher(roll)]
        # The turn on which manpower crosses would give away the enemy's.
        margin = roll.left[0] - roll.left[1] if all(sight.whole) else tally
        if margin and margin * lead <= 0:
            changes.add(step.pk)
            lead = margin
    return changes
