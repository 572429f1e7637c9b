"""A rule system's part in a battle's story."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeVar

from battles.visible.battles import Fact, VisibleBattle, VisibleStep

F = TypeVar("F")

_COUNTS = "no one two three four five six seven eight nine ten eleven twelve"
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"


def spelt(count: int) -> str:
    return _COUNTS.split()[count] if count <= 12 else f"{count:,}"


def nth(place: int, noun: str) -> str:
    """Such as "the third round", or "round 23"."""
    return f"the {_PLACES.split()[place - 1]} {noun}" if place <= 12 else f"{noun} {place:,}"


def stretch(last: int, length: int, noun: str, total: int | None) -> str:
    """Some rounds or turns in a row, told straight after those before them.

    `total` is how many the battle had, once it is over.
    """
    if length == total:
        return f"the only {noun}" if total == 1 else f"the {spelt(length)} {noun}s"
    if length == 1:
        return nth(last, noun)
    which = "first" if last == length else "last" if last == total else "next"
    return f"the {which} {spelt(length)} {noun}s"


class Storyteller(ABC):
    """Hears the system's own facts in order, and saves them up so that quiet ones fold together.

    It writes in the past tense, which suits a side's name whether that is singular or plural.
    """

    def __init__(self, steps: Sequence[VisibleStep], battle: VisibleBattle) -> None:
        self.steps, self.labels, self.over = steps, battle.labels, battle.outcome is not None

    def all_of(self, kind: type[F]) -> list[F]:
        return [fact for step in self.steps for fact in step.facts if type(fact) is kind]

    @abstractmethod
    def hear(self, fact: Fact, step: VisibleStep) -> None: ...

    @abstractmethod
    def tell(self) -> list[str]:
        """What it has heard since it was last asked, in a paragraph or two. Any may be empty."""
