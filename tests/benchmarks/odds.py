"""The 12d20 forecast beside icepool, with our caches emptied before every run."""

from statistics import median
from time import perf_counter

from rules import chances
from rules.twelve_d20 import odds, odds_of_losses
from tests.rules import by_icepool
from tests.rules.forces import opened, side


def taken(work, *arguments):
    chances.total_of.cache_clear()
    odds_of_losses._percents.cache_clear()
    odds_of_losses._round_dice.cache_clear()
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def report():
    print("\nThe 12d20 forecast, uncached (goal: 10 times as fast as icepool)")
    for weaker in (6, 3, 1):
        state = opened("12d20", side("a", ("foot", 60, 1)), side("b", ("foot", 10 * weaker, 1)))
        runs = [
            (taken(by_icepool.forecast, (6, weaker)), taken(odds.forecast, state)) for _ in range(9)
        ]
        theirs, ours = map(median, zip(*runs, strict=True))
        print(f"  6:{weaker}  {theirs / ours:.0f} times as fast")
