"""What a rule system provides. `rules.battle` lists the systems, and calls them through this."""

from typing import Protocol, TypeVar

from rules.dice import Roll, Throw
from rules.questions import Answer, Question
from rules.state import Ending, Event, LossesCounted, Setup, State
from rules.values import SideIndex

S = TypeVar("S", bound=State)


class RuleSystem(Protocol[S]):
    """A module of pure functions over the system's own kind of state."""

    EVENTS: tuple[type[Event], ...]
    ENDINGS: tuple[Ending, ...]
    MUTUAL_ENDINGS: tuple[Ending, ...]  # those that both sides can suffer at once

    def blank(self, setup: Setup) -> S:
        """The state before any event."""

    def count_strength(self, before: S, state: S) -> Event:
        """Size both sides up, at the start and after any change of forces."""

    def prepare(self, state: S) -> list[Event]:
        """Whatever else happens before the first question."""

    def ask(self, state: S) -> Question | None:
        """What the battle needs next, or None once it has reached its aftermath."""

    def answer(self, state: S, question: Question, given: Answer) -> list[Event]: ...

    def rule(self, state: S, ruling: Event) -> list[Event]:
        """A ruling of this system's own, with what follows from it. Empty for any other."""

    def apply(self, state: S, event: Event) -> S:
        """The next state. It runs no rule, so that old battles replay as they were."""

    def losses_are_known(self, state: S) -> bool:
        """False while a decided battle still waits for its casualty dice."""

    def count_losses(self, state: S, side: SideIndex) -> LossesCounted: ...

    def usual_losses(self, state: S, side: SideIndex) -> LossesCounted:
        """What its ending alone suggests, for a battle that was fought on paper."""

    def correctable(self, state: S) -> list[Throw]:
        """The rolls that can be corrected alone, without undoing the others."""

    def correct(self, state: S, throw: Throw, roll: Roll) -> list[Event]: ...
