"""What the preview's lines come to as the referee has changed them. It is shown, then posted."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from campaign.ledger.payments import balances
from campaign.models import Campaign, Domain
from campaign.roster.known_money import known_balances
from campaign.time.due import KINDS, in_order
from campaign.time.kinds import income, musters, wages
from campaign.time.line import Due


class Choices(NamedTuple):
    """Each by the key of its line."""

    kept: Mapping[str, Due]  # as they were changed
    typed: Collection[str]  # those that have something in their boxes
    capped: Collection[str]  # wages that stop when the purse is empty


class Sum(NamedTuple):
    """A line that goes through a purse."""

    paid: Fraction
    left: Fraction
    known: Fraction  # what is left as its players know it, if it has any
    short: bool  # the purse could not meet these wages in full
    by_known: bool  # that goes by what its players know of, which is not the truth


class Reckoning:
    def __init__(
        self, campaign: Campaign, end: int, lines: Sequence[Due], choices: Choices
    ) -> None:
        self.choices = choices
        shown = {line.key for line in lines}
        self.lines = {  # by the keys that they fell due with
            line.key: chosen
            for line in _following_musters(campaign, end, lines, choices.kept)
            if (chosen := self._chosen(line, line.key in shown))
        }
        money = [line for line in self.lines.values() if _purse(line)]
        self.sums = dict(self._sums(money))
        self.lines |= {n.key: n._replace(amount=self.sums[n.key].paid) for n in money}
        self.added = [line for key, line in self.lines.items() if key not in shown]
        # Each purse is told of once a day.
        self.last = set({(_purse(line), line.day): line.key for line in money}.values())

    def _chosen(self, line: Due, shown: bool) -> Due | None:
        """An unticked payday is posted as nothing paid."""
        kept = self.choices.kept.get(line.key)
        if kept is None and shown:
            return line._replace(amount=0) if KINDS[line.kind].ON_PAYDAY else None
        if line.kind != wages.NAME:
            return kept
        # Wages may have followed a muster since they were shown.
        typed = line.key in self.choices.typed
        return line._replace(amount=kept.amount) if kept and typed else line

    def _sums(self, lines: Sequence[Due]) -> Iterator[tuple[str, Sum]]:
        if not (domains := set(map(_purse, lines))):
            return
        held = defaultdict(Fraction, balances(domain__in=domains))
        watched = [each for each in Domain.objects.filter(pk__in=domains) if each.run_by_players]
        known = known_balances(watched)
        for line in lines:
            purse, paid = _purse(line), Fraction(line.amount)
            # Players would work out a hidden sum from wages that stopped at the true purse.
            seen = purse in known and not any(share.secret for share in line.shares)
            there_is = known[purse] if seen else held[purse]
            by_known = there_is != held[purse]
            short = line.kind == wages.NAME and paid > max(there_is, Fraction(0))
            if short and line.key in self.choices.capped:
                paid = max(there_is, Fraction(0))
            change = paid if line.kind == income.NAME else -paid
            held[purse] += change
            if seen:
                known[purse] += change
            yield line.key, Sum(paid, held[purse], known.get(purse, held[purse]), short, by_known)


def _following_musters(
    campaign: Campaign, end: int, lines: Sequence[Due], kept: Mapping[str, Due]
) -> Sequence[Due]:
    """The same lines, but with the wages of those who will then be on the rosters."""
    if not (instead := musters.instead(lines, kept)):
        return lines
    others = (line for line in lines if line.kind != wages.NAME)
    return in_order([*others, *wages.due(campaign, end, instead)])


def _purse(line: Due) -> int:
    """The domain that pays it or is paid, or else 0."""
    return line.subject if line.kind in (income.NAME, wages.NAME) else line.payer
