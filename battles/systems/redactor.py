"""A rule system's part in the redaction."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from battles.values.knowledge import Knowledge
from battles.values.played import Played
from battles.visible.battles import Fact, NamedRoll, Strength
from rules.state import Event, LossesCounted, State
from rules.values import SideIndex

S = TypeVar("S", bound=State)


class Redactor(ABC, Generic[S]):
    """Made for one battle and one audience. Whatever it does not pass on is never told."""

    tells_dodge = True

    def __init__(self, steps: Sequence[Played], knows: Knowledge) -> None:
        self.steps, self.knows = steps, knows

    @abstractmethod
    def moment(self, state: S) -> str:
        """The round or turn that a state has reached."""

    @abstractmethod
    def fact(self, event: Event, before: S, after: S) -> Fact | None:
        """One of the system's own events."""

    @abstractmethod
    def strength(self, state: S, side: SideIndex) -> Strength:
        """As though the hidden units were not there."""

    def fallen(self, state: S) -> Mapping[str, int]:
        """By unit, the heads to show as lost while the battle goes on."""
        return {}

    def loss_dice(self, state: S, losses: LossesCounted) -> list[NamedRoll]:
        return []

    def saves(self) -> dict[str, NamedRoll]:
        """By character."""
        return {}

    def field(self) -> Fact | None:
        """What the pictures are drawn from."""
        return None

    @staticmethod
    def hideable(steps: Sequence[Played]) -> dict[str, tuple[str, bool]]:
        """The system's own things that can be hidden: each one's label, and whether it is."""
        return {}
