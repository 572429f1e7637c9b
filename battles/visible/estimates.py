"""The enemy's numbers, as players get them."""

from bisect import bisect_right
from itertools import pairwise

from rules.values import ROUND_NUMBERS

LONGEST_ODDS = 1000
EXACT_UP_TO = 5  # when figures are close
_CLOSE = [1, 2, 3, 4, 5, 7]
_CLOSE += [step * 10**power for power in range(15) for step in (10, 15, 20, 30, 40, 50, 70)]
_HALFWAY = {
    close: [(low + high) / 2 for low, high in pairwise(steps)]
    for close, steps in ((False, ROUND_NUMBERS), (True, _CLOSE))
}

# Each is for what is under that many percent. None spans less than a tenth, so a force of ten or
# more could have lost any of them, and a share says nothing of its size.
_SHARES = {
    10: "few",
    20: "about one in seven",
    30: "about a quarter",
    42: "about a third",
    58: "about half",
    70: "about two thirds",
    85: "about three quarters",
    100: "nearly all",
}
FEWEST_FOR_A_SHARE = 15  # as estimated, which is more than ten in truth


def estimate(count: int, close: bool = False) -> int:
    """The nearest of 1, 2, 5, 10, 20, 50…, or if close, a round number within 20%."""
    return (_CLOSE if close else ROUND_NUMBERS)[bisect_right(_HALFWAY[close], count)]


def share_of(lost: int, heads: int, vague: bool) -> str:
    """Vague is for a handful: “a third” of “about 2” could only be one of three."""
    if lost in (0, heads):
        return "all" if lost else "none"
    if vague:
        return "some"
    return next(words for under, words in _SHARES.items() if 100 * lost < under * heads)


def one_chance_in(chance: float) -> int:
    """Coarse on purpose: an exact chance could be worked back to the enemy's strength."""
    if chance < 1 / LONGEST_ODDS:
        return LONGEST_ODDS + 1
    one_in = round(1 / chance)
    return one_in if one_in < 6 else estimate(one_in)
