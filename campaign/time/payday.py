"""What wages and income have in common."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import takewhile

from campaign.amounts import MAX_MONEY, typed_amount
from campaign.ledger.payments import payment
from campaign.models import Campaign, Domain, Payment
from campaign.roster.purses import Share, Shares, paydays, total
from campaign.time.line import Due


def each_payday(
    campaign: Campaign,
    end: int,
    kind: str,
    shares_of: Callable[[list[int]], Shares],
    words: str,
    hidden_words: str,
) -> Iterator[Due]:
    if not (days := list(takewhile(lambda day: day <= end, paydays(campaign)))):
        return
    keeping = Domain.objects.filter(campaign=campaign, archived=False, purse=True)
    domains = keeping.only("name", "players", "linked", "archived").in_bulk()
    for pk, shares in sorted(shares_of(list(domains)).items()):
        watched = domains[pk].run_by_players
        for hidden in (False, True):
            if own := [each for each in shares if (watched and each.secret) == hidden]:
                text, amount = f"{domains[pk]} {hidden_words if hidden else words}", total(own)
                yield from (Due(day, kind, pk, text, amount, (), hidden, own) for day in days)


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line._replace(amount=typed_amount(typed, 0, MAX_MONEY))


def payments(lines: Sequence[Due], sign: int) -> Iterator[Payment]:
    """One for each share, so that a secret one stays out of the purse as its players know it.

    A payday that is skipped has payments of nothing, for History to tell of.
    """
    for line in lines:
        for share in _spread(Fraction(line.amount), line.shares):
            what_for = share._asdict()
            if (amount := sign * what_for.pop("amount")) or not line.amount:
                yield payment(line.subject, amount, line.kind, line.day, **what_for)


def _spread(amount: Fraction, shares: Sequence[Share]) -> Sequence[Share]:
    """Where another sum was typed, each has its part of that, in whole coins but for the first."""
    if amount == (due := total(shares)):
        return shares
    rest = [each._replace(amount=Fraction(each.amount * amount // due)) for each in shares[1:]]
    return [shares[0]._replace(amount=amount - total(rest)), *rest]
