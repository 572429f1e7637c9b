"""Dice to throw, and what came up, whether rolled here or typed in from the table."""

import re
from random import Random
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from rules.values import Frozen, Key, RuleError, SideIndex

Face = Annotated[int, Meta(ge=1, le=100)]

_NUMBERS = re.compile(r"[0-9]{1,6}(?:[\s,;+]+[0-9]{1,6})*")
_OTHER_WORDS = {
    "p": "pass",
    "passed": "pass",
    "passes": "pass",
    "success": "pass",
    "escape": "pass",
    "escaped": "pass",
    "f": "fail",
    "failed": "fail",
    "fails": "fail",
    "failure": "fail",
    "captured": "fail",
    "killed": "dead",
}


class Dice(Frozen, frozen=True):
    count: Annotated[int, Meta(ge=1, le=10_000)]
    sides: Face

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}"


class Roll(Frozen, frozen=True):
    dice: tuple[Dice, ...]
    result: Annotated[int, Meta(ge=0, le=1_000_000)] = 0  # the highest face, or the total
    faces: tuple[Face, ...] = ()  # empty when only the result was typed
    verdict: Key = ""  # a word typed in place of dice
    typed: bool = False
    by: Key | UnsetType = UNSET  # the domain whose players rolled it, if the referee did not


def each_die(dice: tuple[Dice, ...]) -> list[int]:
    return [group.sides for group in dice for _ in range(group.count)]


def notation(dice: tuple[Dice, ...]) -> str:
    return " + ".join(map(str, dice))


class Throw(Frozen, frozen=True):
    """Dice that the rules ask for."""

    key: str
    dice: tuple[Dice, ...]
    side: SideIndex | None = None
    keep: Literal["highest", "total"] = "total"
    verdicts: tuple[str, ...] = ()

    def roll(self, chance: Random) -> Roll:
        return self._from_faces([chance.randint(1, sides) for sides in each_die(self.dice)], False)

    def take(self, typed: str, chance: Random) -> Roll:
        return self.read(typed) if typed.strip() else self.roll(chance)

    def read(self, text: str) -> Roll:
        """Read all the faces, or just the result, or a verdict such as "pass"."""
        text = text.strip().strip(",;[]()").strip().lower()
        verdict = _OTHER_WORDS.get(text, text)
        if verdict in self.verdicts:
            return Roll(self.dice, verdict=verdict, typed=True)
        if not _NUMBERS.fullmatch(text):
            words = "".join(f", or “{word}”" for word in self.verdicts)
            raise RuleError(
                f"Type what came up on {notation(self.dice)} in whole numbers{words}.", self.key
            )
        typed, dice = re.findall("[0-9]+", text), each_die(self.dice)
        if len(typed) == len(dice):
            return self._from_faces(list(map(self._face, typed, dice)), True)
        if len(typed) > 1:
            hint = f", or just the {self.keep}" if len(dice) > 1 else ""
            raise RuleError(
                f"That is {len(typed)} dice, but the roll is {notation(self.dice)}. "
                f"Type {len(dice)}{hint}.",
                self.key,
            )
        least, most = (1, max(dice)) if self.keep == "highest" else (len(dice), sum(dice))
        if not least <= int(text) <= most:
            raise RuleError(
                f"The {self.keep} of {notation(self.dice)} is from {least} to {most}, "
                f"so it cannot be {text}.",
                self.key,
            )
        return Roll(self.dice, int(text), typed=True)

    def _face(self, typed: str, sides: int) -> int:
        # Real ten-sided dice show 0 for ten, and a pair of them 00 for a hundred.
        if (typed, sides) in (("0", 10), ("00", 100), ("000", 100)):
            return sides
        if not 1 <= int(typed) <= sides:
            order = f" Type the dice in order: {notation(self.dice)}." if self.dice[1:] else ""
            raise RuleError(f"A d{sides} cannot show {typed}.{order}", self.key)
        return int(typed)

    def _from_faces(self, faces: list[int], typed: bool) -> Roll:
        result = max(faces) if self.keep == "highest" else sum(faces)
        return Roll(self.dice, result, tuple(faces), typed=typed)
