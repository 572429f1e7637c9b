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


def players_of(domain: int | None, passed_on: bool = False) -> Audience:
    return Audience(False, domain, passed_on)


def players_domains(campaign: int) -> set[int]:
    """Those that players run. To be given a link is to be one of them."""
    theirs = Q(players=True, archived=False) | Q(links__isnull=False)
    return set(Domain.objects.filter(theirs, campaign=campaign).values_list("pk", flat=True))
