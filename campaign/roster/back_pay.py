"""Wages for the days since payday, offered to those who leave."""

from bisect import bisect_right
from collections.abc import Iterator
from copy import copy
from fractions import Fraction
from itertools import takewhile

from campaign.ledger.payments import BACK_PAY, payment
from campaign.models import Campaign, Payment
from campaign.roster.purses import paydays

_FAR = 2000  # days on either side in which paydays are looked for


def part_of_period(campaign: Campaign, day: int) -> Fraction:
    """How much of a wage has been earned by that day. Today's payday has been paid already."""
    earlier = copy(campaign)
    earlier.day = day - _FAR
    days = list(takewhile(lambda each: each <= day + _FAR, paydays(earlier)))
    index = bisect_right(days, max(campaign.today, day - 1))
    if len(days) < 2 or index == len(days):
        return Fraction(0)
    last = days[index - 1] if index else _last_paid(campaign)
    if last is None:  # the period that ends on the very first payday is as long as the next
        last = days[0] - (days[1] - days[0])
    return Fraction(max(0, day - last), days[index] - last)


def _last_paid(campaign: Campaign) -> int | None:
    """Before the next payday was given a day of its own."""
    wages = Payment.objects.filter(
        posting__campaign=campaign, posting__stands=True, purpose="wages"
    )
    return wages.order_by("day").values_list("day", flat=True).last()


def earned(wages: Fraction | int, part: Fraction) -> Fraction:
    """To the nearest coin if a whole period's wages are in whole coins, or else to a hundredth."""
    return Fraction(wages) if part == 1 else round(wages * part, 0 if wages.denominator == 1 else 2)


def paid(
    domain: int, amount: Fraction, army: int, unit: int, day: int | None = None
) -> Iterator[Payment]:
    """It names them, since they may be hidden."""
    if amount:
        yield payment(domain, -amount, BACK_PAY, day, army_id=army, unit_id=unit)
