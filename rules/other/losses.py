"""A side's losses in one round."""

from collections.abc import Collection, Sequence

from rules.forces import Unit, even_losses
from rules.other.events import Losses
from rules.values import share_out


def losses_of(
    standing: Sequence[Unit], whole: Collection[str], percent: int | None, heads: int | None
) -> Losses:
    """Whole units go first. A percentage or a number of heads then falls on the others."""
    gone = {unit.key: unit.heads for unit in standing if unit.key in whole}
    others = [unit for unit in standing if unit.key not in gone]
    if percent is not None:
        shared = even_losses(others, percent)
    else:
        shares = share_out(heads or 0, [unit.heads for unit in others])
        shared = dict(zip((unit.key for unit in others), shares, strict=True))
    return Losses(gone | {key: lost for key, lost in shared.items() if lost}, tuple(gone), percent)
