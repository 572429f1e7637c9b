"""What wages and income have in common."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from campaign.amounts import MAX_MONEY, typed_amount
from campaign.groups import grouped
from campaign.ledger.payments import payment
from campaign.models import Campaign, Domain, Payment
from campaign.roster.purses import Share, Shares, combined, paydays, total
from campaign.time.line import Due


class Change(NamedTuple):
    """What a domain's paydays gain, or lose, from a day on."""

    day: int
    domain: int
    share: Share


def each_payday(
    campaign: Campaign,
    end: int,
    kind: str,
    shares_of: Callable[[list[int]], Shares],
    words: str,
    hidden_words: str,
    changes: Callable[[Campaign], Iterable[Change]] = lambda campaign: (),
) -> Iterator[Due]:
    if not (days := list(takewhile(lambda day: day <= end, paydays(campaign)))):
        return
    keeping = Domain.objects.filter(campaign=campaign, archived=False, purse=True)
    domains = keeping.only("name", "players", "linked", "archived").in_bulk()
    present = shares_of(list(domains))
    coming = grouped(changes(campaign) if domains else (), lambda change: change.domain)
    for pk in sorted(domains):
        watched = domains[pk].run_by_players
        for shares, alike in _stretches(present.get(pk, []), coming.get(pk, []), days):
            for hidden in (False, True):
                if own := [each for each in shares if (watched and each.secret) == hidden]:
                    text, amount = f"{domains[pk]} {hidden_words if hidden else words}", total(own)
                    yield from (Due(day, kind, pk, text, amount, (), hidden, own) for day in alike)


def _stretches(
    shares: list[Share], changes: list[Change], days: list[int]
) -> Iterator[tuple[list[Share], list[int]]]:
    """The shares, for each run of paydays between one change and the next."""
    for alike in grouped(days, lambda day: sum(each.day <= day for each in changes)).values():
        yield combined([*shares, *(c.share for c in changes if c.day <= alike[0])]), alike


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line._replace(amount=typed_amount(typed, 0, MAX_MONEY, campaign.coin))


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
