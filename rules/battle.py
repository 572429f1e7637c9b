"""One way to fight a battle under any system.

`begin`, `answer`, `rule` and `correct` return events; `apply` turns events into the next state.
"""

from collections.abc import Iterable
from random import Random
from typing import Any, cast

from msgspec.structs import replace

from rules.attrition import play as attrition
from rules.dice import Throw
from rules.forces import Side
from rules.other import play as other_rules
from rules.questions import VICTORS, Answer, Choice, Question
from rules.state import (
    UNWON,
    Changed,
    Decided,
    Ending,
    Event,
    Joined,
    LossesCounted,
    Noted,
    PercentSet,
    Returned,
    Setup,
    State,
    Withdrew,
)
from rules.system import RuleSystem
from rules.twelve_d20 import play as twelve_d20
from rules.values import MAX_HEADS, MAX_UNITS, SIDES, RuleError, SideIndex, with_side

SYSTEMS: dict[str, RuleSystem[Any]] = {
    "12d20": twelve_d20,
    "attrition": attrition,
    "other": other_rules,
}

_SHARED = (Noted, Joined, Withdrew, Returned, Changed, Decided, PercentSet, LossesCounted)
EVENTS = (*_SHARED, *(event for system in SYSTEMS.values() for event in system.EVENTS))


def _system(setup: Setup) -> RuleSystem[State]:
    if setup.system not in SYSTEMS:
        raise RuleError(f"There is no rule system called “{setup.system}”.")
    return SYSTEMS[setup.system]


def replay(setup: Setup, events: Iterable[Event] = ()) -> State:
    return apply(_system(setup).blank(setup), events)


def apply(state: State, events: Iterable[Event]) -> State:
    system = SYSTEMS[state.setup.system]
    for event in events:
        state = system.apply(
            _apply_shared(state, event) if type(event) in _SHARED else state, event
        )
    return state


def _apply_shared(state: State, event: Event) -> State:
    match event:
        case Decided():
            return replace(state, outcome=event, tolls=(None, None), fates={})
        case LossesCounted():
            return replace(state, tolls=with_side(state.tolls, event.side, event))
        case PercentSet():
            percents = with_side(state.set_percents, event.side, event.percent)
            return replace(state, set_percents=percents, tolls=(None, None))
        case Joined() | Withdrew() | Returned() | Changed():
            side = _changed_side(state.sides[event.side], event)
            leaving = event.characters if isinstance(event, Withdrew) else ()
            sides = with_side(state.sides, event.side, side)
            return replace(state, sides=sides, departed=state.departed + leaving)
    return state


def _changed_side(side: Side, event: Joined | Withdrew | Returned | Changed) -> Side:
    if isinstance(event, Joined):
        return replace(
            side,
            units=side.units + event.units,
            armies=side.armies + event.armies,
            characters=side.characters + event.characters,
            players=side.players or any(character.player for character in event.characters),
        )
    if isinstance(event, Withdrew | Returned):
        gone = isinstance(event, Withdrew)
        units = (replace(u, withdrawn=gone) if u.key in event.units else u for u in side.units)
        return replace(side, units=tuple(units))
    own = event.unit_multipliers
    units = (replace(u, multiplier=own[u.key]) if u.key in own else u for u in side.units)
    return replace(side, units=tuple(units), modifiers=event.modifiers, plan=event.plan)


def begin(setup: Setup) -> list[Event]:
    state = replay(setup)
    return [_count_strength(state, state), *_system(setup).prepare(state)]


def _count_strength(before: State, state: State) -> Event:
    keys = [unit.key for side in state.sides for unit in side.units]
    keys += [character.key for side in state.sides for character in side.characters]
    if len(set(keys)) < len(keys):
        raise RuleError("Each unit and character needs a key of its own.")
    for side in state.sides:
        if max(len(side.units), len(side.characters)) > MAX_UNITS:
            raise RuleError(f"A side has at most {MAX_UNITS} units, and as many characters.")
        if any(not 0 < unit.heads <= MAX_HEADS for unit in side.units):
            raise RuleError(f"A unit has from 1 to {MAX_HEADS:,} heads.")
    return _system(state.setup).count_strength(before, state)


def endings(setup: Setup) -> tuple[Ending, ...]:
    return _system(setup).ENDINGS


def ask(state: State) -> Question | None:
    """What the battle needs next, or None once it has reached its aftermath."""
    if not state.setup.paper:
        return _system(state.setup).ask(state)
    if state.outcome:
        return None
    victor = Choice("victor", tuple(VICTORS), "none")
    return Question("paper", choices=(victor, Choice("ending", endings(state.setup), "called off")))


def answer(state: State, given: Answer) -> list[Event]:
    question = ask(state)
    if question is None:
        raise RuleError("The battle is over.")
    if question.topic == "paper":
        ending = cast(Ending, given.choices["ending"])
        return rule(state, Decided(VICTORS[given.choices["victor"]], ending))
    events = _system(state.setup).answer(state, question, given)
    if not question.has_usual_answer and isinstance(events[-1], Decided):
        _check_outcome(state.setup, events[-1])  # the referee chose it, not the rules
    return _settled(state, events)


def rule(state: State, ruling: Event) -> list[Event]:
    """Check a ruling that the referee makes unasked, and add what follows from it."""
    match ruling:
        case Noted():
            return [ruling]
        case Decided():
            _check_outcome(state.setup, ruling)
            return _settled(state, [replace(ruling, ruled=not state.setup.paper)])
        case PercentSet():
            if not 0 <= ruling.percent <= 100:
                raise RuleError("A percentage is from 0 to 100.")
            return _settled(state, [ruling])
    if state.outcome:
        raise RuleError("The battle is decided. Undo its ending first.")
    if isinstance(ruling, Returned):
        away = {unit.key for unit in state.sides[ruling.side].units if unit.withdrawn}
        if not (ruling.units and away.issuperset(ruling.units)):
            raise RuleError("Only a unit that withdrew can come back.")
    if isinstance(ruling, Withdrew):
        side = _changed_side(state.sides[ruling.side], ruling)
        leaving = (
            each for each in state.on_the_field(ruling.side) if side.has_withdrawn(each.army)
        )
        ruling = replace(ruling, characters=tuple(each.key for each in leaving))
    if isinstance(ruling, Joined | Withdrew | Returned | Changed):
        return [ruling, _count_strength(state, apply(state, [ruling]))]
    if events := _system(state.setup).rule(state, ruling):
        return _settled(state, events)
    raise RuleError("That is not a ruling under these rules.")


def _check_outcome(setup: Setup, outcome: Decided) -> None:
    if outcome.ending not in endings(setup):
        raise RuleError("That is not an ending under these rules.")
    if outcome.ending in UNWON:
        if outcome.victor is not None:
            how = "drawn" if outcome.ending == "draw" else outcome.ending
            raise RuleError(f"A battle that is {how} has no victor.")
    elif outcome.victor is None and outcome.ending not in _system(setup).MUTUAL_ENDINGS:
        raise RuleError("That ending needs a victor.")


def correctable(state: State) -> list[Throw]:
    """The rolls that can be corrected alone, without undoing the others."""
    return _system(state.setup).correctable(state)


def correct(state: State, key: str, typed: str, chance: Random) -> list[Event]:
    """Replace one roll with what was typed, or roll it again if nothing was."""
    for throw in correctable(state):
        if throw.key == key:
            roll = throw.take(typed, chance)
            return _settled(state, _system(state.setup).correct(state, throw, roll))
    raise RuleError("That roll has not been made.")


def _settled(state: State, events: list[Event]) -> list[Event]:
    """Add each side's losses, once the battle is decided and its casualty dice are in."""
    state = apply(state, events)
    if not state.outcome or all(state.tolls):
        return events
    if not (state.setup.paper or _system(state.setup).losses_are_known(state)):
        return events
    return [*events, *(_count_losses(state, side) for side in SIDES)]


def _count_losses(state: State, side: SideIndex) -> LossesCounted:
    units, system = state.sides[side].fighting, _system(state.setup)
    losses = (system.usual_losses if state.setup.paper else system.count_losses)(state, side)
    if state.lost_by(side) == "surrender":
        return replace(losses, captured={u.key: u.heads - losses.lost[u.key] for u in units})
    return losses
