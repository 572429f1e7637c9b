"""What an audience may be told of Attrition's events. The rest are told as they are."""

from typing import NamedTuple

from rules.attrition.zones import Zone
from rules.dice import Roll
from rules.values import Pair, SideIndex


class Manpower(NamedTuple):
    start: int
    left: int


class SideTurn(NamedTuple):
    rolls: tuple[Roll, Roll]  # the Attrition Roll, and the loss
    before: int
    bonus: int
    left: int

    @property
    def total(self) -> int:
        return self.rolls[0].result + self.before + self.bonus


class TurnFought(NamedTuple):
    ahead: SideIndex | None
    sides: Pair[SideTurn | None]


class ManpowerStood(NamedTuple):
    left: Pair[int]


class PartyWent(NamedTuple):
    zone: Zone
    first: bool  # it began there


class FieldChanged(NamedTuple):
    changes: list[tuple[Zone, bool]]  # each zone, and whether it was in view before
    zones: int | None = None  # how many there are, when the field is first laid


class Field(NamedTuple):
    manpower: Pair[list[Manpower]]  # after each turn, for a side whose figures are known
    zones: list[Zone]
    party_at: str
    party: SideIndex | None  # the side that it is on


def higher(first: int, second: int) -> SideIndex | None:
    return None if first == second else 0 if first > second else 1
