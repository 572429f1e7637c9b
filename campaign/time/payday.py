"""What wages and income have in common."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import takewhile

from campaign.amounts import MAX_MONEY, typed_amount
from campaign.ledger.payments import payment
from campaign.models import Campaign, Domain, Payment
from campaign.roster.purses import Sums, paydays
from campaign.time.line import Due


def each_payday(
    campaign: Campaign,
    end: int,
    kind: str,
    sums_of: Callable[[list[int]], Sums],
    words: str,
    hidden_words: str,
) -> Iterator[Due]:
    if not (days := list(takewhile(lambda day: day <= end, paydays(campaign)))):
        return
    keeping = Domain.objects.filter(campaign=campaign, archived=False, purse=True)
    names = dict(keeping.values_list("pk", "name"))
    for (pk, hidden), amount in sorted(sums_of(list(names)).items()):
        said = f"{hidden_words}. Its players would see the sum" if hidden else words
        if amount:
            yield from (Due(d, kind, pk, f"{names[pk]} {said}", amount, (), hidden) for d in days)


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line._replace(amount=typed_amount(typed, 0, MAX_MONEY))


def payments(lines: Sequence[Due], sign: int) -> Iterator[Payment]:
    return (payment(n.subject, Fraction(sign * n.amount), n.kind, n.day) for n in lines if n.amount)
