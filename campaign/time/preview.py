"""Which of its lines the preview draws, and how."""

from collections.abc import Sequence

from campaign.models import Campaign, Domain
from campaign.roster.purses import paydays, wages_of
from campaign.time.folding import folds
from campaign.time.kinds import wages
from campaign.time.line import Due

MOST_LINES = 5000  # each has two boxes, and all must fit in one request


def too_many(lines: Sequence[Due]) -> bool:
    """A single day cannot be split, so it may have any number."""
    return len(lines) > MOST_LINES and lines[0].day != lines[-1].day


def pays_wages_with_no_purse(campaign: Campaign, end: int, lines: Sequence[Due]) -> list[Domain]:
    """Some that would have paid, if a payday goes by on which nobody does."""
    if next(paydays(campaign)) > end or any(line.kind == wages.NAME for line in lines):
        return []
    domains = Domain.objects.filter(campaign=campaign, archived=False, purse=False)
    named = domains.only("name", "campaign").order_by("-players", "name__natural").in_bulk()
    paying = wages_of(list(named))
    return [domain for pk, domain in named.items() if pk in paying][:3]


class Preview:
    def __init__(self, lines: Sequence[Due]) -> None:
        self.folds = folds(lines)
        self.drawn = [  # with their places among all the lines
            (index, line)
            for index, line in enumerate(lines)
            if line.key not in self.folds or line is self.folds[line.key].lines[0]
        ]
        # Past the limit, lines have no boxes and stand as they are: recoveries before any other.
        ranked = sorted((n for n in lines if not n.can_stop), key=lambda n: n.within is not None)
        self.unboxed = {line.key for line in ranked[MOST_LINES:]}
