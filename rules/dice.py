"""Dice to throw, and what came up, whether rolled here or typed in from the table."""

import re
from collections.abc import Sequence
from random import Random
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from rules.values import Frozen, Key, RuleError, SideIndex

MAX_DICE = 500  # in a roll of the referee's own
Face = Annotated[int, Meta(ge=1, le=100)]

_NUMBERS = re.compile(r"[0-9]{1,6}(?:[\s,;+]+[0-9]{1,6})*")
_RESULT = re.compile(r"(=|total:?|hits?:?)? ?(-?[0-9]{1,6}) ?(hits?|success(?:es)?)?")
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


class Scoring(Frozen, frozen=True, omit_defaults=True):
    """How a referee's own formula reads its faces."""

    plus: Annotated[int, Meta(ge=-100_000, le=100_000)] = 0
    keep: Annotated[int, Meta(ge=-10_000, le=10_000)] = 0  # so many highest, or if negative lowest
    hits: tuple[Face, Face] | None = None  # count the faces in this range, instead of adding up

    def counted(self, faces: Sequence[int]) -> list[int]:
        """The places of the faces that count."""
        places = sorted(range(len(faces)), key=faces.__getitem__, reverse=self.keep > 0)
        least, most = self.hits or (1, 100)
        return [at for at in places[: abs(self.keep) or None] if least <= faces[at] <= most]

    def result(self, faces: Sequence[int]) -> int:
        return sum(1 if self.hits else faces[at] for at in self.counted(faces)) + self.plus

    def span(self, sides: Sequence[int]) -> tuple[int, int]:
        """The least and the most that dice of these sides can give."""
        if self.hits:
            return self.plus, (abs(self.keep) or len(sides)) + self.plus
        return self.result([1] * len(sides)), self.result(sides)


class Roll(Frozen, frozen=True):
    dice: tuple[Dice, ...]
    result: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)] = 0  # highest face, total or hits
    faces: tuple[Face, ...] = ()  # empty when only the result was typed
    verdict: Key = ""  # a word typed in place of dice
    typed: bool = False
    by: Key | UnsetType = UNSET  # the domain whose players rolled it, if the referee did not
    scoring: Scoring | UnsetType = UNSET


def each_die(dice: tuple[Dice, ...]) -> list[int]:
    return [group.sides for group in dice for _ in range(group.count)]


def notation(dice: tuple[Dice, ...], scoring: Scoring | UnsetType = UNSET) -> str:
    text = " + ".join(map(str, dice))
    if scoring is UNSET:
        return text
    if scoring.keep:
        text += f"k{'h' if scoring.keep > 0 else 'l'}{abs(scoring.keep)}"
    if scoring.plus:
        text += f" {'+' if scoring.plus > 0 else '−'} {abs(scoring.plus)}"
    if scoring.hits:
        least, most = scoring.hits
        text += f" counting {least} or more" if most == 100 else f" counting {most} or less"
    return text


class Throw(Frozen, frozen=True):
    """Dice that the rules ask for."""

    key: str
    dice: tuple[Dice, ...]
    side: SideIndex | None = None
    keep: Literal["highest", "total"] = "total"
    verdicts: tuple[str, ...] = ()
    scoring: Scoring | UnsetType = UNSET

    def is_met_by(self, roll: Roll) -> bool:
        return (roll.dice, roll.scoring) == (self.dice, self.scoring)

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
        if self.scoring is not UNSET and (scored := self._result(text, self.scoring)):
            return scored
        if not _NUMBERS.fullmatch(text):
            words = "".join(f", or “{word}”" for word in self.verdicts)
            raise RuleError(
                f"Type what came up on {notation(self.dice)} in whole numbers{words}.", self.key
            )
        typed, dice = re.findall("[0-9]+", text), each_die(self.dice)
        if len(typed) == len(dice):
            return self._from_faces(list(map(self._face, typed, dice)), True)
        if len(typed) > 1:
            hint = f", or just the {self.wanted}" if len(dice) > 1 else ""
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

    @property
    def wanted(self) -> str:
        """What may be typed in place of the faces."""
        return "number of hits" if self.scoring and self.scoring.hits else self.keep

    def _result(self, text: str, scoring: Scoring) -> Roll | None:
        """A bare number for one die is its face, so its result is written "= 67" or "1 hit"."""
        sides, said = each_die(self.dice), _RESULT.fullmatch(text.replace("−", "-"))
        if not said or (len(sides) == 1 and said[0].isdigit()):
            return None
        least, most = scoring.span(sides)
        if not least <= int(said[2]) <= most:
            raise RuleError(
                f"The {self.wanted} of {notation(self.dice, scoring)} is from {least} to {most}, "
                f"so it cannot be {said[2]}.",
                self.key,
            )
        return Roll(self.dice, int(said[2]), typed=True, scoring=scoring)

    def _face(self, typed: str, sides: int) -> int:
        # Real ten-sided dice show 0 for ten, and a pair of them 00 for a hundred.
        if (typed, sides) in (("0", 10), ("00", 100), ("000", 100)):
            return sides
        if not 1 <= int(typed) <= sides:
            order = f" Type the dice in order: {notation(self.dice)}." if self.dice[1:] else ""
            raise RuleError(f"A d{sides} cannot show {typed}.{order}", self.key)
        return int(typed)

    def _from_faces(self, faces: list[int], typed: bool) -> Roll:
        if self.scoring is not UNSET:
            result = self.scoring.result(faces)
        else:
            result = max(faces) if self.keep == "highest" else sum(faces)
        return Roll(self.dice, result, tuple(faces), typed=typed, scoring=self.scoring)


def read_without_dice(text: str, key: str) -> Roll:
    """What came up on dice that were not named: a result, or faces to add up."""
    text = " ".join(text.lower().replace("−", "-").split())
    if said := _RESULT.fullmatch(text):
        hits = said[3] or (said[1] or "").startswith("hit")
        return Roll((), int(said[2]), typed=True, scoring=Scoring(hits=(1, 100) if hits else None))
    faces = tuple(map(int, re.findall("[0-9]+", text))) if _NUMBERS.fullmatch(text) else ()
    if not 0 < len(faces) <= MAX_DICE or not all(1 <= face <= 100 for face in faces):
        raise RuleError("Type a total, or each die’s face from 1 to 100, or give a formula.", key)
    return Roll((), sum(faces), faces, typed=True, scoring=Scoring())
