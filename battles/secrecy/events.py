"""Redacting a battle's steps. Each system redacts its own events."""

from math import prod

from battles.systems.redactor import Redactor
from battles.systems.table import system_of
from battles.values.knowledge import Knowledge
from battles.values.played import Played
from battles.visible.battles import (
    Arrived,
    CameBack,
    Changes,
    Departed,
    Fact,
    HeadsLost,
    Outcome,
    PercentRuled,
    VisibleStep,
)
from rules.forces import Modifier, Side
from rules.state import (
    Changed,
    Decided,
    Event,
    Joined,
    LossesCounted,
    Noted,
    PercentSet,
    Returned,
    Withdrew,
)


def outcome_of(event: Decided, overrules: bool = False) -> Outcome:
    return Outcome(event.victor, event.ending, event.way_out, overrules)


def visible_step(step: Played, knows: Knowledge, redactor: Redactor) -> VisibleStep | None:
    first = step.events[0]
    facts = [_fact(event, step, knows, redactor) for event in step.events]
    if (
        not knows.referee
        and facts[0] is None
        and isinstance(first, Joined | Withdrew | Returned | Changed)
    ):
        return None  # counting the sides again would show that something unseen had happened
    facts = [fact for fact in facts if fact is not None]
    visible = VisibleStep(
        redactor.moment(step.after),
        facts,
        step.note if knows.referee or not step.private else "",
        first.is_ruling,
        afterwards=step.before.outcome is not None,
        decided=step.after.outcome is not None,
    )
    if knows.referee:
        return visible._replace(pk=step.pk, private=step.private, resolved=step.resolved)
    # The reason for something unseen would give it away.
    return visible if facts or (visible.note and isinstance(first, Noted)) else None


def _fact(event: Event, step: Played, knows: Knowledge, redactor: Redactor) -> Fact | None:
    match event:
        case Decided():
            return outcome_of(event, overrules=step.before.outcome is not None)
        case Joined(side):
            troops = knows.troops(event.units)
            characters = [each.name for each in knows.characters(event.characters)]
            return Arrived(side, troops, characters) if troops or characters else None
        case Withdrew(side) | Returned(side):
            troops = knows.troops(u for u in step.after.sides[side].units if u.key in event.units)
            moved = Departed if isinstance(event, Withdrew) else CameBack
            return moved(side, troops) if troops else None
        case Changed(side):
            multiplies = system_of(step.before).MODIFIERS.multiplies
            return _changes(event, step.before.sides[side], knows, multiplies)
        case PercentSet(side, percent):
            return PercentRuled(side, percent) if knows.exact[side] else None
        case LossesCounted(side):
            if not knows.referee or step.after.setup.paper:
                return None
            dice = redactor.loss_dice(step.after, event)
            return HeadsLost(side, sum(event.lost.values()), event.percent, dice)
    return redactor.fact(event, step.before, step.after)


def _changes(event: Changed, before: Side, knows: Knowledge, multiplies: bool) -> Changes | None:
    was, now = knows.modifiers(before.modifiers), knows.modifiers(event.modifiers)
    kept, own = {each.name for each in now}, event.unit_multipliers
    changes = Changes(
        event.side,
        [each.name for each in was if each.name not in kept],
        [each for each in now if each not in was],
        event.plan if event.plan != before.plan else None,
        [Modifier(u.name or u.type, own[u.key]) for u in knows.units(before.units) if u.key in own],
    )
    if not any(changes[1:]):
        return None
    together = prod if multiplies else sum
    steps = [(u.multiplier, own[u.key]) for u in knows.units(before.units) if u.key in own]
    steps.append(
        (
            together(each.amount for each in was) * before.plan,
            together(each.amount for each in now) * event.plan,
        )
    )
    leaning = any(new > old for old, new in steps) - any(new < old for old, new in steps)
    return (changes if knows.exact[event.side] else Changes(event.side))._replace(leaning=leaning)
