"""Who falls: the order in which manpower lost becomes heads."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import floor, lcm

from rules.forces import Unit
from rules.values import share_out


def next_to_fall(
    units: Sequence[Unit], fallen: Mapping[str, int], budget: Fraction, by_head: bool = False
) -> dict[str, int]:
    """The next heads in the order that the budget pays for, in worth or else in heads."""
    types: dict[tuple[str, Fraction], list[Unit]] = {}
    for unit in units:
        types.setdefault((unit.type, unit.value), []).append(unit)
    groups = sorted(types.values(), key=lambda alike: alike[0].value)
    standing = [[u.heads - fallen.get(u.key, 0) for u in alike] for alike in groups]
    start = [sum(unit.heads for unit in alike) for alike in groups]
    lost = [heads - sum(left) for heads, left in zip(start, standing, strict=True)]
    # Whole numbers keep the search quick.
    prices = [Fraction(1) if by_head else alike[0].value for alike in groups]
    coin = lcm(*(price.denominator for price in prices))
    more = _order(start, lost, [int(price * coin) for price in prices], floor(budget * coin))
    return {
        unit.key: share
        for alike, left, count in zip(groups, standing, more, strict=True)
        for unit, share in zip(alike, share_out(count, left), strict=True)
    }


def _order(start: list[int], lost: list[int], prices: list[int], budget: int) -> list[int]:
    """A type's nth head falls at n ÷ its starting heads, so search on that share."""
    marks = max(start, default=0)
    if budget <= 0 or not marks:
        return [0] * len(start)

    def fallen_by(mark: int) -> list[int]:
        return [max(0, mark * n // marks - gone) for n, gone in zip(start, lost, strict=True)]

    def price_of(heads: list[int]) -> int:
        return sum(n * price for n, price in zip(heads, prices, strict=True))

    mark = bisect_right(range(marks + 1), budget, key=lambda m: price_of(fallen_by(m))) - 1
    more = fallen_by(mark)
    budget -= price_of(more)
    # Before the next mark, each type loses at most one more head.
    waiting = [i for i in range(len(start)) if lost[i] + more[i] < start[i]]
    for i in sorted(waiting, key=lambda i: Fraction(lost[i] + more[i] + 1, start[i])):
        if prices[i] > budget:
            break
        budget -= prices[i]
        more[i] += 1
    return more
