"""The small pieces that every rule is made of."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

MAX_HEADS = 1_000_000
MAX_UNITS = 500
ROUND_NUMBERS: list[int] = [step * 10**power for power in range(16) for step in (1, 2, 5)]

T = TypeVar("T")
Pair = tuple[T, T]
SideIndex = Literal[0, 1]
SIDES: Pair[SideIndex] = (0, 1)

# The bounds are checked whenever a stored battle is read.
Key = Annotated[str, Meta(pattern=r"\A[a-z0-9-]{0,24}\Z")]
Text = Annotated[str, Meta(max_length=500)]
Heads = Annotated[int, Meta(ge=0, le=MAX_HEADS)]
Count = Annotated[int, Meta(ge=0, le=10**14)]
Score = Annotated[int, Meta(ge=-100, le=100)]


class Frozen(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class RuleError(ValueError):
    """What the rules refuse, in words for the referee. `key` names the roll or choice at fault."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


def other(side: SideIndex) -> SideIndex:
    return 1 if side == 0 else 0


def with_side(pair: Pair[T], side: SideIndex, value: T) -> Pair[T]:
    return (value, pair[1]) if side == 0 else (pair[0], value)


def round_half_up(number: Fraction) -> int:
    return (2 * number.numerator + number.denominator) // (2 * number.denominator)


def share_out(total: int, weights: Sequence[int]) -> list[int]:
    """Split a total in proportion, by largest remainder; ties go to the first listed."""
    whole = sum(weights) or 1
    shares = [total * weight // whole for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda i: -(total * weights[i] % whole))
    for i in by_remainder[: total - sum(shares)]:
        shares[i] += 1
    return shares
