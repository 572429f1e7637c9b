"""The Attrition Roll and its thresholds. Play and odds both read this."""

from rules.dice import Dice

ATTRITION_DIE = Dice(1, 100)
LOSS_DIE = Dice(1, 20)
LOWER_TOTAL_PENALTY = 10
MINUTES_A_TURN = 10


def loss(face: int, total: int, enemy_total: int, left: int) -> int:
    return min(left, face + (LOWER_TOTAL_PENALTY if total < enemy_total else 0))


def breaking_point(start: int) -> int:
    """The least loss that is more than half."""
    return start // 2 + 1


def over_half(start: int, left: int) -> bool:
    return start - left >= breaking_point(start)


def can_be_captured(start: int, left: int, enemy_left: int) -> bool:
    return over_half(start, left) and enemy_left >= 2 * left


def captives(heads_left: int) -> int:
    return heads_left // 2
