"""The odds in words and figures, for referees."""

from collections.abc import Sequence
from typing import NamedTuple


class Outlook(NamedTuple):
    name: str
    colour: str
    victory: float
    defeats: dict[str, float]
    losses: str


class Odds(NamedTuple):
    sides: list[Outlook]
    length: str
    assumes: str
    advice: Sequence[str] = ()  # for each side
