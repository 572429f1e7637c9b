"""Domains' money: paying it, and how long it will last."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice
from typing import NamedTuple

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.display.calendar import FIRST_DAY
from campaign.ledger import strength
from campaign.ledger.payments import balances, payment
from campaign.models import Campaign, Domain, Payment, Place, Posting

FAR_AHEAD = 100  # paydays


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
    today, every = FIRST_DAY if campaign.day is None else campaign.day, campaign.period_days
    if every is None:
        return campaign.calendar.month_starts(today)
    return count(today + every - (today - campaign.payday) % every, every)


def runs_short(campaign: Campaign, purse: Purse) -> int | None:
    """The first payday that it cannot meet, if that is in sight."""
    left = purse.paydays_left
    if campaign.day is None or left is None or left > FAR_AHEAD:
        return None
    return next(islice(paydays(campaign), left, None))


def purses(
    campaign: Campaign, domains: list[int], totals: dict[int, strength.Totals] | None = None
) -> dict[int, Purse]:
    """Of these domains, whose totals may be known already."""
    if not domains:
        return {}
    if totals is None:
        totals = strength.totals_by(
            campaign, "unit__army__domain", domains, unit__army__archived=False
        )
    held, income = balances(domain__in=domains), dict.fromkeys(domains, Fraction(0))
    paying = Place.objects.filter(domain__in=domains, archived=False, income__isnull=False)
    for domain, amount in paying.values_list("domain", "income"):
        income[domain] += amount or 0
    return {pk: Purse(held[pk], Fraction(totals[pk].wage), income[pk]) for pk in domains}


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
        if domain.purse and not amount:
            raise ValidationError("That would change nothing.")
        domain.purse = True
        domain.save(update_fields=["purse"])
        return ledger.post(
            domain.campaign, "payment", between_purses(other, domain, amount), reason=reason
        )
