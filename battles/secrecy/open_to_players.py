"""What in a campaign is open to players: whatever is not hidden, nor inside something hidden.

A battle can overrule this for those who fought in it (`battles.values.hiding`).
"""

from django.db.models import Q, QuerySet

from campaign.models import Army, Character, Domain, Place, Unit

_IN_OPEN_DOMAIN = Q(domain__hidden=False)
_IN_OPEN_ARMY = Q(army__hidden=False, army__domain__hidden=False)


def open_domains(campaign: int) -> QuerySet[Domain]:
    return Domain.objects.filter(campaign=campaign, hidden=False)


def open_places(campaign: int) -> QuerySet[Place]:
    return Place.objects.filter(Q(domain=None) | _IN_OPEN_DOMAIN, campaign=campaign, hidden=False)


def open_armies(campaign: int) -> QuerySet[Army]:
    return Army.objects.filter(_IN_OPEN_DOMAIN, campaign=campaign, hidden=False)


def open_units(campaign: int) -> QuerySet[Unit]:
    return Unit.objects.filter(_IN_OPEN_ARMY, campaign=campaign, hidden=False)


def open_characters(campaign: int) -> QuerySet[Character]:
    return Character.objects.filter(Q(army=None) | _IN_OPEN_ARMY, campaign=campaign, hidden=False)
