from typing import NamedTuple

from rules.state import Event, State


class Played(NamedTuple):
    """One step of a battle, with the states on either side of it."""

    pk: int
    revision: int
    events: list[Event]
    note: str
    private: bool
    resolved: bool
    before: State
    after: State
