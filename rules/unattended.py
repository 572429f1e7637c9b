"""Playing on without the referee. Both yield the events of one step at a time."""

from collections.abc import Iterable, Iterator
from random import Random

from rules.battle import answer, apply, ask
from rules.state import Event, State


def needs_the_table(events: Iterable[Event]) -> bool:
    return any(event.needs_the_table for event in events)


def roll_on(state: State, chance: Random) -> Iterator[list[Event]]:
    """Roll until there is something to decide, or an encounter to play."""
    while (question := ask(state)) and question.has_usual_answer and not question.choices:
        events = answer(state, question.reply({}, chance))
        yield events
        if needs_the_table(events):
            return
        state = apply(state, events)


def resolve(state: State, chance: Random) -> Iterator[list[Event]]:
    """Play to the aftermath, making the usual choice at every decision."""
    while (question := ask(state)) and question.has_usual_answer:
        usual = {choice.key: choice.usual for choice in question.choices}
        events = answer(state, question.reply(usual, chance))
        yield events
        state = apply(state, events)
