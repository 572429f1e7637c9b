"""A domain's purse as its players know it."""

from fractions import Fraction

from django.db.models import Q, QuerySet

from battles.models import Battle
from campaign import known
from campaign.ledger.payments import summed
from campaign.models import Domain, Payment


def known_payments(domain: Domain) -> QuerySet[Payment]:
    battles = Battle.objects.known_to(domain.key).filter(campaign=domain.campaign_id)
    told = Q(posting__battle="") | Q(posting__battle__in=battles.values("slug"))
    return known.payments(domain.key).filter(told, domain=domain)


def known_balance(domain: Domain) -> Fraction:
    return summed(known_payments(domain))[domain.pk]
