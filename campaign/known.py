"""What a reader knows of the rosters: one queryset for each model, over every campaign.

A battle can overrule this for those who fought in it (`battles.values.hiding`).
"""

from functools import lru_cache
from typing import Any

from django.db.models import F, Q, QuerySet

from campaign.hiding import TABLE
from campaign.models import Army, Character, Domain, Payment, Place, Unit

# Building a query costs more than running it.
per_reader = lru_cache(maxsize=64)
# Of domains. Any other has no war room, even if it has a link.
TO_ITSELF = Q(hidden=False) | Q(hidden__contains=F("key"))


def itself(reader: str, *paths: str) -> Q:
    """Of rows, or those that these paths lead to: not hidden from the reader in their own right."""
    wanted = Q()
    for column in [f"{path}__hidden" for path in paths] or ["hidden"]:
        chosen = Q() if reader == TABLE else Q(**{f"{column}__contains": reader})
        wanted &= Q(**{column: False}) | chosen
    return wanted


def if_any(reader: str, *paths: str) -> Q:
    """The same for paths that may lead nowhere."""
    return Q(*(Q(**{path: None}) | itself(reader, path) for path in paths))


def conditions(reader: str) -> dict[Any, Q]:
    """A place has its own setting, whoever holds it."""
    own, in_army = itself(reader), itself(reader, "army", "army__domain")
    return {
        Domain: own,
        Place: own,
        Army: own & itself(reader, "domain"),
        Character: own & (Q(army=None) | in_army),
        Unit: own & in_army,
    }


@per_reader
def domains(reader: str) -> QuerySet[Domain]:
    return Domain.objects.filter(conditions(reader)[Domain])


@per_reader
def places(reader: str) -> QuerySet[Place]:
    return Place.objects.filter(conditions(reader)[Place])


@per_reader
def armies(reader: str) -> QuerySet[Army]:
    return Army.objects.filter(conditions(reader)[Army])


@per_reader
def characters(reader: str) -> QuerySet[Character]:
    return Character.objects.filter(conditions(reader)[Character])


@per_reader
def units(reader: str) -> QuerySet[Unit]:
    return Unit.objects.filter(conditions(reader)[Unit])


@per_reader
def payments(reader: str) -> QuerySet[Payment]:
    """As far as what they were for goes. One that a battle made is known only as that is."""
    what_for = if_any(reader, "unit", "army", "place", "character")
    return Payment.objects.filter(what_for, posting__stands=True)
