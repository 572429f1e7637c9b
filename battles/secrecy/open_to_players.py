"""What in a campaign is open to players: whatever is not hidden, nor inside something hidden.

A battle can overrule this for those who fought in it (`battles.values.hiding`).
"""

from django.db.models import Q, QuerySet

from campaign.models import Army, Character, Domain, Place, Unit

_IN_OPEN_DOMAIN = Q(domain__hidden=False)
# Of any row that has an `army`, or a `unit`.
IN_OPEN_ARMY = Q(army__hidden=False, army__domain__hidden=False)
OF_OPEN_UNIT = Q(unit__hidden=False, unit__army__hidden=False, unit__army__domain__hidden=False)

# Of every campaign, for queries that are built once.
OPEN_PLACES = Place.objects.filter(Q(domain=None) | _IN_OPEN_DOMAIN, hidden=False)
OPEN_ARMIES = Army.objects.filter(_IN_OPEN_DOMAIN, hidden=False)
OPEN_UNITS = Unit.objects.filter(IN_OPEN_ARMY, hidden=False)
OPEN_CHARACTERS = Character.objects.filter(Q(army=None) | IN_OPEN_ARMY, hidden=False)


def open_domains(campaign: int) -> QuerySet[Domain]:
    return Domain.objects.filter(campaign=campaign, hidden=False)


def open_places(campaign: int) -> QuerySet[Place]:
    return OPEN_PLACES.filter(campaign=campaign)


def open_armies(campaign: int) -> QuerySet[Army]:
    return OPEN_ARMIES.filter(campaign=campaign)


def open_units(campaign: int) -> QuerySet[Unit]:
    return OPEN_UNITS.filter(campaign=campaign)


def open_characters(campaign: int) -> QuerySet[Character]:
    return OPEN_CHARACTERS.filter(campaign=campaign)
