"""A domain's purse as its players know it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import Any, cast

from django.db.models import Q, QuerySet

from campaign import known
from campaign.ledger.payments import summed
from campaign.models import Campaign, Domain, Payment


def known_payments(domain: Domain) -> QuerySet[Payment]:
    war = cast(Any, Campaign(pk=domain.campaign_id))  # its battles belong to the layer above
    battles = war.battles.known_to(domain.key)
    told = Q(posting__battle="") | Q(posting__battle__in=battles.values("slug"))
    return known.payments(domain.key).filter(told, domain=domain)


def known_balance(domain: Domain) -> Fraction:
    return known_balances([domain])[domain.pk]


def known_balances(domains: Sequence[Domain]) -> dict[int, Fraction]:
    sums = summed(reduce(or_, map(known_payments, domains))) if domains else {}
    return {domain.pk: sums.get(domain.pk, Fraction(0)) for domain in domains}
