"""Who fights. Keys belong to the battle; `army` and `domain` refer to them, or are empty."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal

from msgspec import UNSET, UnsetType

from rules.values import Frozen, Heads, Key, Score, Text, round_half_up, share_out

WayOut = Literal["open", "chokepoint", "none"]
WAYS_OUT: tuple[WayOut, ...] = ("open", "chokepoint", "none")
USUAL_MORALE = 7


class Domain(Frozen, frozen=True):
    key: Key
    name: Text
    colour: Key = ""
    players: bool = False


class Army(Frozen, frozen=True):
    key: Key
    name: Text
    domain: Domain


class Unit(Frozen, frozen=True):
    key: Key
    type: Text
    heads: Heads
    value: Fraction  # a head's combat value in 12d20, its worth in Attrition, or its strength
    multiplier: Fraction = Fraction(1)
    name: Text = ""
    army: Key = ""
    withdrawn: bool = False
    walls: Fraction = Fraction(1)  # the part of its multiplier that comes from the place

    @property
    def total(self) -> Fraction:
        return self.heads * self.value * self.multiplier


class Character(Frozen, frozen=True):
    key: Key
    name: Text
    dodge: Score
    player: bool = False
    army: Key = ""
    leads: bool | UnsetType = UNSET  # commanded that army on the day; version 1 did not say


class Modifier(Frozen, frozen=True):
    """A situational multiplier in 12d20, or a bonus in Attrition."""

    name: Text
    amount: Fraction


class Side(Frozen, frozen=True):
    units: tuple[Unit, ...]
    name: Text = ""
    armies: tuple[Army, ...] = ()
    characters: tuple[Character, ...] = ()
    players: bool = False  # the player characters are with this side
    modifiers: tuple[Modifier, ...] = ()
    plan: Fraction = Fraction(1)
    way_out: WayOut = "open"
    morale: Score = USUAL_MORALE
    morale_modifier: Score = 0

    @property
    def fighting(self) -> list[Unit]:
        return [unit for unit in self.units if not unit.withdrawn]

    def has_withdrawn(self, army: Key) -> bool:
        return {unit.withdrawn for unit in self.units if army and unit.army == army} == {True}


def by_type(units: Iterable[Unit]) -> dict[str, list[Unit]]:
    types: dict[str, list[Unit]] = {}
    for unit in units:
        types.setdefault(unit.type, []).append(unit)
    return types


def even_losses(units: Iterable[Unit], percent: int) -> dict[str, int]:
    """Each type loses its rounded share, so splitting a company does not change the cost."""
    losses: dict[str, int] = {}
    for alike in by_type(units).values():
        heads = [unit.heads for unit in alike]
        shares = share_out(round_half_up(Fraction(sum(heads) * percent, 100)), heads)
        losses.update(zip((unit.key for unit in alike), shares, strict=True))
    return losses
