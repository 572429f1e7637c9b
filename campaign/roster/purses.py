"""Domains' money: paying it, and how long it will last."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count, islice
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Case, Exists, F, OuterRef, Q, Subquery, Sum, Value, When

from campaign import ledger
from campaign.display.words import natural
from campaign.hiding import knows
from campaign.ledger.payments import balances, payment
from campaign.models import Campaign, Domain, Entry, Payment, Place, Posting, Unit
from campaign.places.sieges import BESIEGERS

FAR_AHEAD = 100  # paydays


class Share(NamedTuple):
    """Of a domain's wages or income. One that its players do not know of says what it is for."""

    amount: Fraction
    unit_id: int | None = None
    army_id: int | None = None
    place_id: int | None = None

    @property
    def secret(self) -> bool:
        return any(self[1:])


Shares = dict[int, list[Share]]  # by domain


class Purse(NamedTuple):
    balance: Fraction
    wages: Fraction
    income: Fraction

    @property
    def paydays_left(self) -> int | None:
        """How many it can meet in full, unless the income covers the wages."""
        return (
            max(0, self.balance // (self.wages - self.income)) if self.wages > self.income else None
        )


def paydays(campaign: Campaign) -> Iterator[int]:
    """Those after today, for ever."""
    after, every, first = campaign.today, campaign.period_days, campaign.first_payday
    if first is not None and first > after:
        yield (after := first)
    if every is not None:
        yield from count(after + every - (after - campaign.payday) % every, every)
    elif campaign.paid_yearly:
        yield from campaign.calendar.each_year(after, first)
    else:
        yield from campaign.calendar.each_month(after, first)


def runs_short(campaign: Campaign, purse: Purse) -> int | None:
    """The first payday that it cannot meet, if that is in sight."""
    left = purse.paydays_left
    if campaign.day is None or left is None or left > FAR_AHEAD:
        return None
    return next(islice(paydays(campaign), left, None))


def wages_of(domains: list[int]) -> Shares:
    own = Entry.objects.filter(unit=OuterRef("pk")).values("unit")
    everyone = Subquery(own.annotate(all=Sum(F("heads") + F("wounded"))).values("all"))
    units = Unit.objects.filter(army__domain__in=domains, army__archived=False)
    # Those that nothing hides are summed together.
    rows = units.values_list(
        *("army__domain", "army__domain__key", "hidden", "army__hidden", "wage", "type__wage"),
        Case(When(~Q(hidden=False), then="pk")),
        Case(When(~Q(army__hidden=False), then="army")),
    )
    sums: dict[tuple, Fraction] = defaultdict(Fraction)
    for domain, key, hidden, cover, its, usual, unit, army, heads in rows.annotate(
        n=Sum(everyone, default=0)
    ):
        what_for = None if knows(key, hidden) else unit, None if knows(key, cover) else army
        sums[domain, *what_for] += heads * ((usual or 0) if its is None else its)
    return _shares(sums)


def income_of(domains: list[int]) -> Shares:
    sums: dict[tuple, Fraction] = defaultdict(Fraction)
    paying = Place.objects.filter(domain__in=domains, archived=False, income__isnull=False)
    paying = paying.filter(~Exists(BESIEGERS.filter(place=OuterRef("pk"), blockade=True)))
    for pk, domain, key, hidden, amount in paying.values_list(
        "pk", "domain", "domain__key", "hidden", "income"
    ):
        sums[domain, None, None, None if knows(key, hidden) else pk] += amount or 0
    return _shares(sums)


def _shares(sums: dict[tuple, Fraction]) -> Shares:
    shares: Shares = defaultdict(list)
    for domain, *what_for in sorted(sums, key=lambda key: [each or 0 for each in key]):
        if amount := sums[domain, *what_for]:
            shares[domain].append(Share(amount, *what_for))
    return shares


def combined(shares: Iterable[Share]) -> list[Share]:
    """One for each thing that they are for."""
    sums: dict[tuple, Fraction] = defaultdict(Fraction)
    for amount, *what_for in shares:
        sums[0, *what_for] += amount
    return _shares(sums)[0]


def total(shares: Iterable[Share]) -> Fraction:
    return sum((each.amount for each in shares), Fraction(0))


def purses(domains: list[int]) -> dict[int, Purse]:
    held, wages, income = balances(domain__in=domains), wages_of(domains), income_of(domains)
    return {pk: Purse(held[pk], total(wages[pk]), total(income[pk])) for pk in domains}


def every_purse(campaign: Campaign) -> list[tuple[int, str, Fraction]]:
    """Each domain that keeps one, with its name and what it holds."""
    keeping = Domain.objects.filter(campaign=campaign, purse=True, archived=False).order_by()
    made = Payment.objects.filter(domain__in=keeping)
    sums = made.values_list("domain", "domain__name", "denominator").annotate(Sum("numerator"))
    empty = keeping.values_list("pk", "name", Value(1), Value(0))
    held: dict[tuple[int, str], Fraction] = defaultdict(Fraction)
    for pk, name, bottom, top in sums.union(empty, all=True):
        held[pk, name] += Fraction(int(top), bottom)
    return sorted(((*key, amount) for key, amount in held.items()), key=lambda e: natural(e[1]))


def between_purses(
    payer: Domain | None, payee: Domain | None, amount: Fraction | None, **what_for: int | None
) -> list[Payment]:
    """Whoever keeps no purse is the world outside the books."""
    if not amount:
        return []
    both = ((d, change) for d, change in ((payer, -amount), (payee, amount)) if d and d.purse)
    return [payment(domain.pk, change, "", None, **what_for) for domain, change in both]


def pay(
    domain: Domain, amount: Fraction, other: Domain | None = None, reason: str = "", told: str = ""
) -> Posting:
    """Into the domain's purse, which this opens, and out of the other's.

    Only this domain's players read what is `told`.
    """
    with ledger.locked(domain.campaign):
        domain.refresh_from_db(fields=["purse"])
        if domain.purse and not amount:
            raise ValidationError("That would change nothing.")
        opening, domain.purse = ledger.changes_to(domain, purse=True), True
        paid = between_purses(other, domain, amount)
        for each in paid:
            each.told = told if each.domain_id == domain.pk else ""
        return ledger.post(domain.campaign, "payment", [*opening, *paid], reason=reason)
