"""Army values, and the dice that they earn."""

from fractions import Fraction
from math import ceil, floor, prod

from rules.forces import Side
from rules.values import Pair, SideIndex, other, round_half_up

FULL_HAND = 6
MOUNT = HIT_DIE = 4  # what each adds to a combat value
FORT = Fraction(3, 2)
WORST_PLAN, BEST_PLAN = Fraction(4, 5), Fraction(6, 5)


def derived_value(base: Fraction, mounted: bool, hit_dice: int) -> Fraction:
    return base + (MOUNT if mounted else 0) + HIT_DIE * (hit_dice - 1)


def advantage(side: Side) -> Fraction:
    return prod((modifier.amount for modifier in side.modifiers), start=side.plan)


def army_value(side: Side) -> Fraction:
    return sum((unit.total for unit in side.fighting), Fraction(0)) * advantage(side)


def dice_ratio(values: Pair[Fraction]) -> Pair[int]:
    first, second = (max(1, round_half_up(FULL_HAND * value / max(values))) for value in values)
    return first, second


def heads_to_shift(values: Pair[Fraction], side: SideIndex, each: Fraction) -> int | None:
    """The fewest heads, each adding `each` to the army, that earn a die or cost the enemy one."""
    dice, own, enemy = dice_ratio(values), values[side], values[other(side)]
    half = Fraction(1, 2)
    if dice[side] < FULL_HAND:
        return ceil(((dice[side] + half) * enemy / FULL_HAND - own) / each)
    if dice[other(side)] > 1:
        # Halves round up, so the enemy keeps its die until this value is passed.
        return floor((FULL_HAND * enemy / (dice[other(side)] - half) - own) / each) + 1
    return None
