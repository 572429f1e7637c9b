"""Steps in words. The past tense suits a side's name whether it is singular or plural."""

from battles.record import Played
from battles.reports import telling_attrition, telling_twelve_d20
from battles.reports.forces import troop_list
from battles.reports.parts import Entry
from battles.reports.sight import Sight
from campaign.words import listed, number
from rules.attrition.events import Grind
from rules.attrition.turns import MINUTES_A_TURN
from rules.state import (
    Changed,
    Decided,
    Event,
    Joined,
    Noted,
    PercentSet,
    Reckoned,
    State,
    Withdrew,
)
from rules.twelve_d20.events import Melee
from rules.values import other

RULINGS = (Noted, Joined, Withdrew, Changed, PercentSet)


def is_ruling(step: Played) -> bool:
    first = step.events[0]
    overruled = any(getattr(first, flag, False) for flag in ("ruled", "corrected", "overruled"))
    return overruled or isinstance(first, RULINGS)


def clock(turns: int) -> str:
    hours, minutes = divmod(turns * MINUTES_A_TURN, 60)
    return f"{hours}:{minutes:02}"


def moment(state: State) -> str:
    """The round or turn that a state has reached."""
    if isinstance(state, Melee):
        return f"Round {state.rounds}" if state.rounds else "Opening"
    turn = telling_attrition.turn_of(state) if isinstance(state, Grind) else 0
    return f"Turn {turn}" if turn else "Opening"


def entry(step: Played, sight: Sight) -> Entry | None:
    """The step as this audience may know it, or None if it may know nothing of it."""
    told = Entry(moment(step.after))
    texts = [_tell(event, step, sight, told) for event in step.events]
    told.text = " ".join(filter(None, texts))
    if sight.referee or (not step.private and (told.text or isinstance(step.events[0], Noted))):
        told.note = step.note
    if sight.referee:
        told.step, told.private, told.resolved = step.pk, step.private, step.resolved
    told.ruling = is_ruling(step)
    return told if told.text or told.note else None


def _tell(event: Event, step: Played, sight: Sight, told: Entry) -> str:
    match event:
        case Decided():
            return ("Overruled: " if step.before.outcome else "") + result(event, sight)
        case Reckoned() if step.after.setup.paper:
            return ""
        case Joined(side):
            arrivals = troop_list(sight, side, sight.units(event.units))
            arrivals += [each.name for each in sight.characters(event.characters)]
            return f"{sight.names[side]} gained {listed(arrivals)}." if arrivals else ""
        case Withdrew(side):
            units = sight.units(u for u in step.after.sides[side].units if u.key in event.units)
            leaving = listed(troop_list(sight, side, units))
            return f"{sight.names[side]} withdrew {leaving}." if units else ""
        case Changed():
            return _changes(event, step.before, sight)
        case PercentSet(side, percent) if sight.exact[side]:
            return f"The referee set the losses of {sight.name_within(side)} at {percent}%."
    if isinstance(step.after, Melee):
        return telling_twelve_d20.tell(event, step.after, sight, told)
    if isinstance(step.before, Grind) and isinstance(step.after, Grind):
        return telling_attrition.tell(event, step.before, step.after, sight, told)
    return ""


def _changes(event: Changed, before: State, sight: Sight) -> str:
    side, sign = before.sides[event.side], "×" if isinstance(before, Melee) else "+"
    kept = {each.name for each in event.modifiers}
    changes = [f"{each.name} no longer counted" for each in side.modifiers if each.name not in kept]
    changes += [
        f"{m.name} {sign} {number(m.amount)}" for m in event.modifiers if m not in side.modifiers
    ]
    if event.plan != side.plan:
        changes.append(f"plan × {number(event.plan)}")
    changes += [
        f"{unit.name or unit.type} × {number(event.unit_multipliers[unit.key])}"
        for unit in sight.units(side.units)
        if unit.key in event.unit_multipliers
    ]
    if not changes:
        return ""
    opening = f"Things changed for {sight.name_within(event.side)}"
    return f"{opening}: {listed(changes)}." if sight.exact[event.side] else f"{opening}."


def result(outcome: Decided, sight: Sight) -> str:
    if outcome.victor is None:
        return {
            "retreat": "Both sides retreated, and neither won.",
            "destroyed": "Both sides were destroyed.",
        }.get(outcome.ending, "The battle was called off.")
    victor, beaten = sight.names[outcome.victor], other(outcome.victor)
    loser, within = sight.names[beaten], sight.name_within(beaten)
    route = " through a chokepoint" if outcome.way_out == "chokepoint" else ""
    trapped = ", who had no way out" if outcome.way_out == "none" else ""
    return {
        "retreat": f"{victor} won. {loser} retreated{route}.",
        "rout": f"{victor} won. {loser} fled in rout{route}.",
        "slaughter": f"{victor} won, and slaughtered {within}{trapped}.",
        "capture": f"{victor} won, taking captives from {within} and scattering the rest.",
        "destroyed": f"{victor} won, and destroyed {within}.",
        "surrender": f"{victor} won. {loser} surrendered.",
    }[outcome.ending]
