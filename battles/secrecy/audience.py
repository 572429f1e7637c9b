"""Who is looking."""

from typing import NamedTuple

from django.db.models import Q

from campaign.models import Domain


class Audience(NamedTuple):
    referee: bool
    domain: int | None  # whose players they are; with none, the whole table
    passed_on: bool = False  # a domain's feed, which must be fit for the whole table too


REFEREE = Audience(referee=True, domain=None)
WHOLE_TABLE = Audience(referee=False, domain=None)
# To be given a link is to be one of them.
_RUN_BY_PLAYERS = Domain.objects.filter(Q(players=True, archived=False) | Q(links__isnull=False))


def players_of(domain: int | None, passed_on: bool = False) -> Audience:
    return Audience(False, domain, passed_on)


def players_domains(campaign: int) -> set[int]:
    return set(_RUN_BY_PLAYERS.filter(campaign=campaign).values_list("pk", flat=True))
