"""What the preview works out from its lines, and what it makes of those that are sent back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from campaign.ledger.payments import balances
from campaign.models import Campaign, Domain
from campaign.roster.purses import paydays, wages_of
from campaign.time.due import KINDS
from campaign.time.folding import folds
from campaign.time.kinds import income, wages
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
        ranked = sorted((n for n in lines if not n.armies), key=lambda n: n.within is not None)
        self.unboxed = {line.key for line in ranked[MOST_LINES:]}
        domains = {purse for line in lines if (purse := _purse(line))}
        self._held = balances(domain__in=domains)
        self.short: set[str] = set()  # wages that the purse cannot meet
        last: dict[tuple[int, int], tuple[str, Fraction]] = {}
        for line, left in self._running(lines, ()):
            if purse := _purse(line):
                last[purse, line.day] = line.key, left
            if line.kind == wages.NAME and left < 0:
                self.short.add(line.key)
        self.purses = dict(last.values())  # by the key of each purse's last line of a day

    def to_post(
        self, lines: Sequence[Due], kept: Mapping[str, Due], capped: Collection[str]
    ) -> dict[str, Due]:
        """An unticked payday is posted as nothing paid. Wages that are `capped` empty the purse."""
        chosen = {}
        for line in lines:
            if line.key in kept or line.key in self.unboxed:
                chosen[line.key] = kept.get(line.key, line)
            elif KINDS[line.kind].ON_PAYDAY:
                chosen[line.key] = line._replace(amount=0)
        paid = (line for line, _ in self._running(chosen.values(), set(capped)))
        return dict(zip(chosen, paid, strict=True))

    def _running(
        self, lines: Iterable[Due], capped: Collection[str]
    ) -> Iterator[tuple[Due, Fraction]]:
        """Each line, with what it leaves in its purse."""
        held = defaultdict(Fraction, self._held)
        for line in lines:
            if purse := _purse(line):
                if line.kind == wages.NAME and line.key in capped:
                    line = line._replace(amount=min(line.amount, max(held[purse], Fraction(0))))
                held[purse] += line.amount if line.kind == income.NAME else -line.amount
            yield line, held[purse]


def _purse(line: Due) -> int:
    """The domain that pays it or is paid, or else 0."""
    return line.subject if line.kind in (income.NAME, wages.NAME) else line.payer
