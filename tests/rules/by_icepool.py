"""The 12d20 forecast as a direct icepool program, written from the rules page alone."""

from functools import cache

import icepool


def forecast(ratio, morale=(7, 7), depth=40):
    """Each side's outcomes and percent lost, and the rounds, when ties just go on."""
    # New dice each time, since icepool's own remember their sums.
    d6, d10, d20 = (icepool.Die(range(1, sides + 1)) for sides in (6, 10, 20))
    lead = d20.highest(ratio[0]) - d20.highest(ratio[1])
    deciding = lead.reroll([-2, -1, 0, 1, 2], depth="inf")
    goes_on = lead.map(lambda gap: abs(gap) <= 2)
    rounds = goes_on.map(lambda on: 1 + icepool.Again if on else 1, again_depth=depth, again_end=0)

    @cache
    def lot(side):
        def befalls(gap, check):
            behind = -gap if side == 0 else gap
            if behind < 0:
                return "victory"
            return "slaughter" if behind >= 6 else "retreat" if check <= morale[side] else "rout"

        return icepool.map(befalls, deciding, 2 @ d6)

    fought = rounds @ d6
    costs = {"victory": fought, "retreat": fought + d10, "rout": fought + 2 @ d10}
    costs = {name: cost.clip(None, 100) for name, cost in costs.items()} | {"slaughter": 100 - d10}
    lost = [lot(side).map(costs) for side in (0, 1)]
    return {
        "outcomes": [{n: float(lot(side).probability(n)) for n in costs} for side in (0, 1)],
        "rounds": float(rounds.mean()),
        "lost": [(float(d.mean()), d.quantile_low(10), d.quantile_low(90)) for d in lost],
    }
