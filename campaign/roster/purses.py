"""Domains' money: paying it, and how long it will last."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Sum

from campaign import ledger
from campaign.ledger.payments import balances, payment
from campaign.models import Campaign, Domain, Entry, Payment, Place, Posting, Unit
from campaign.models.roster import RUN_BY_PLAYERS

FAR_AHEAD = 100  # paydays
Sums = dict[tuple[int, bool], Fraction]  # by domain, and whether it is hidden from its players


class Purse(NamedTuple):
    balance: Fraction
    wages: Fraction
    income: Fraction
    # Players can read their purse, so what is hidden from them is kept apart from those two.
    hidden_wages: Fraction = Fraction(0)
    hidden_income: Fraction = Fraction(0)

    @property
    def paydays_left(self) -> int | None:
        """How many it can meet in full, unless the income covers the wages."""
        return (
            max(0, self.balance // (self.wages - self.income)) if self.wages > self.income else None
        )


def paydays(campaign: Campaign) -> Iterator[int]:
    """Those after today, for ever."""
    today, every = campaign.today, campaign.period_days
    if every is None:
        return campaign.calendar.month_starts(today)
    return count(today + every - (today - campaign.payday) % every, every)


def runs_short(campaign: Campaign, purse: Purse) -> int | None:
    """The first payday that it cannot meet, if that is in sight."""
    left = purse.paydays_left
    if campaign.day is None or left is None or left > FAR_AHEAD:
        return None
    return next(islice(paydays(campaign), left, None))


def _watched(domains: list[int]) -> QuerySet:
    return Domain.objects.filter(RUN_BY_PLAYERS, pk__in=domains).values("pk")


def wages_of(domains: list[int]) -> Sums:
    own = Entry.objects.filter(unit=OuterRef("pk")).values("unit")
    everyone = Subquery(own.annotate(all=Sum(F("heads") + F("wounded"))).values("all"))
    units = Unit.objects.filter(army__domain__in=domains, army__archived=False)
    rows = units.values_list("army__domain", "hidden", "army__hidden", "wage", "type__wage")
    watched = set(_watched(domains).values_list("pk", flat=True))
    wages: Sums = defaultdict(Fraction)
    for pk, hidden, army_hidden, its, usual, heads in rows.annotate(n=Sum(everyone, default=0)):
        apart = pk in watched and (hidden or army_hidden)
        wages[pk, apart] += heads * ((usual or 0) if its is None else its)
    return wages


def income_of(domains: list[int]) -> Sums:
    income: Sums = defaultdict(Fraction)
    paying = Place.objects.filter(domain__in=domains, archived=False, income__isnull=False)
    apart = paying.annotate(apart=Q(hidden=True, domain__in=_watched(domains)))
    for domain, is_hidden, amount in apart.values_list("domain", "apart", "income"):
        income[domain, bool(is_hidden)] += amount or 0
    return income


def purses(domains: list[int]) -> dict[int, Purse]:
    held, wages, income = balances(domain__in=domains), wages_of(domains), income_of(domains)
    return {
        pk: Purse(held[pk], wages[pk, False], income[pk, False], wages[pk, True], income[pk, True])
        for pk in domains
    }


def between_purses(
    payer: Domain | None, payee: Domain | None, amount: Fraction | None
) -> list[Payment]:
    """Whoever keeps no purse is the world outside the books."""
    if not amount:
        return []
    both = (payer, -amount), (payee, amount)
    return [payment(domain.pk, change) for domain, change in both if domain and domain.purse]


def pay(domain: Domain, amount: Fraction, other: Domain | None = None, reason: str = "") -> Posting:
    """Into the domain's purse, which this opens, and out of the other's."""
    with ledger.locked(domain.campaign):
        domain.refresh_from_db(fields=["purse"])
        if domain.purse and not amount:
            raise ValidationError("That would change nothing.")
        opening, domain.purse = ledger.changes_to(domain, purse=True), True
        records = [*opening, *between_purses(other, domain, amount)]
        return ledger.post(domain.campaign, "payment", records, reason=reason)
