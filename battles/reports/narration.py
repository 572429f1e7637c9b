"""Steps in words. The past tense suits a side's name whether it is singular or plural."""

from battles.play.played import Played
from battles.reports.forces import troop_list
from battles.reports.parts import Entry
from battles.secrecy.sight import Sight
from battles.systems.table import system_of
from campaign.display.words import listed, number
from rules.state import (
    Changed,
    Decided,
    Event,
    Joined,
    LossesCounted,
    Noted,
    PercentSet,
    State,
    Withdrew,
)
from rules.values import other


def entry(step: Played, sight: Sight) -> Entry | None:
    """The step as this audience may know it, or None if it may know nothing of it."""
    told = Entry(system_of(step.after).moment(step.after))
    texts = [_tell(event, step, sight, told) for event in step.events]
    told.text = " ".join(filter(None, texts))
    if sight.referee or (not step.private and (told.text or isinstance(step.events[0], Noted))):
        told.note = step.note
    if sight.referee:
        told.step, told.private, told.resolved = step.pk, step.private, step.resolved
    told.ruling = step.events[0].is_ruling
    return told if told.text or told.note else None


def _tell(event: Event, step: Played, sight: Sight, told: Entry) -> str:
    match event:
        case Decided():
            return ("Overruled: " if step.before.outcome else "") + result(event, sight)
        case LossesCounted() if step.after.setup.paper:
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
    return system_of(step.after).narrate(event, step.before, step.after, sight, told)


def _changes(event: Changed, before: State, sight: Sight) -> str:
    side, sign = before.sides[event.side], system_of(before).MODIFIERS.sign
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
