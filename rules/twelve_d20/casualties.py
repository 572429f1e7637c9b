"""What a battle costs each side, under each of the five methods. Play and odds both read this."""

from typing import Literal

from rules.dice import Dice
from rules.house import CasualtyMethod
from rules.values import Frozen

Result = Literal["victory", "retreat", "rout", "slaughter"]
RESULTS: tuple[Result, ...] = ("victory", "retreat", "rout", "slaughter")
DETACHMENT_DIE = Dice(1, 6)
USUAL_SLAUGHTER = 95  # percent, where no die is rolled for those who escape
WORST_ROUT = 90  # percent, under the d4 method
FLAT_VICTOR, FLAT_LOSER = 2, 5  # percent for each enemy die


class Cost(Frozen, frozen=True):
    """How to find a percentage lost."""

    dice: tuple[Dice, ...] = ()
    round_die: int = 0  # the sides of one more die for each round fought
    flat: int = 0
    escapes: bool = False  # the dice are the share that gets away
    times_victor: bool = False

    def rolled(self, rounds: int) -> tuple[Dice, ...]:
        return (Dice(rounds, self.round_die), *self.dice) if self.round_die else self.dice

    def percent(self, total: int, victors_total: int = 1) -> int:
        if self.escapes:
            return 100 - total
        if self.times_victor:
            return min(WORST_ROUT, total * victors_total)
        return min(100, self.flat + total)


def cost(
    method: CasualtyMethod,
    result: Result,
    chokepoint: bool,
    fought: bool,
    enemy_dice: int,
    difference: int,
) -> Cost | None:
    """The side's cost, or None where each detachment rolls for itself."""
    if result == "slaughter":
        return Cost((Dice(1, 10),), escapes=True)
    if result == "victory" and not fought:
        return Cost()
    match method:
        case "standard":
            d10 = {"victory": 0, "retreat": 1, "rout": 2}[result] * (2 if chokepoint else 1)
            return Cost((Dice(d10, 10),) if d10 else (), round_die=6 if fought else 0)
        case "d4":
            return Cost((Dice(enemy_dice, 4),), times_victor=result == "rout" and fought)
        case "flat":
            return Cost(flat=(FLAT_VICTOR if result == "victory" else FLAT_LOSER) * enemy_dice)
        case "margin":
            return Cost(flat=max(1, difference * enemy_dice))
        case "detachment":
            return None


def detachment_loss(heads: int, face: int, result: Result) -> int:
    wiped_out, reduced = (1, 2) if result == "victory" else (2, 4)
    if face <= wiped_out:
        return heads
    return heads // 2 if face <= reduced else 0
