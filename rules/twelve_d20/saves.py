"""Morale checks and Dodge saves."""

from rules.dice import Dice
from rules.forces import Side
from rules.house import HouseRules
from rules.state import Fate

DODGE_DIE = Dice(1, 20)
DEADLY_MARGIN = 10


def morale_dice(house: HouseRules) -> tuple[Dice, ...]:
    return (Dice(1, 20),) if house.morale == "d20-under" else (Dice(2, 6),)


def morale_holds(house: HouseRules, side: Side, total: int) -> bool:
    if house.morale == "2d6-over":
        return total + side.morale_modifier >= house.morale_target
    return total <= side.morale


def dodge_fate(house: HouseRules, dodge: int, face: int) -> Fate:
    missed_by = dodge - face if house.dodge == "over" else face - dodge
    if missed_by <= 0:
        return "escaped"
    return "dead" if missed_by >= DEADLY_MARGIN else "captured"
