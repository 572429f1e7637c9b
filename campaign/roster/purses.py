"""Domains' money: paying it, and how long it will last."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Q

from campaign import ledger
from campaign.ledger import strength
from campaign.ledger.payments import balances, payment
from campaign.models import Campaign, Domain, Payment, Place, Posting, Unit
from campaign.models.roster import RUN_BY_PLAYERS

FAR_AHEAD = 100  # paydays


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
    watched = Domain.objects.filter(RUN_BY_PLAYERS, pk__in=domains).values("pk")
    unseen = Unit.objects.filter(
        Q(hidden=True) | Q(army__hidden=True), army__domain__in=watched, army__archived=False
    )
    hidden = strength.totals_by(campaign, "unit__army__domain", domains, unit__in=unseen)
    income: dict[tuple[int, bool], Fraction] = defaultdict(Fraction)
    paying = Place.objects.filter(domain__in=domains, archived=False, income__isnull=False)
    apart = paying.annotate(apart=Q(hidden=True, domain__in=watched))
    for domain, is_hidden, amount in apart.values_list("domain", "apart", "income"):
        income[domain, is_hidden] += amount or 0
    held = balances(domain__in=domains)
    return {
        pk: Purse(
            held[pk],
            Fraction(totals[pk].wage - hidden[pk].wage),
            income[pk, False],
            Fraction(hidden[pk].wage),
            income[pk, True],
        )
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
        if domain.purse and not amount:
            raise ValidationError("That would change nothing.")
        domain.purse = True
        domain.save(update_fields=["purse"])
        return ledger.post(
            domain.campaign, "payment", between_purses(other, domain, amount), reason=reason
        )
