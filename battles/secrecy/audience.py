"""Who is looking."""

from typing import NamedTuple

from campaign.hiding import TABLE
from campaign.models import Domain
from campaign.readers import run_by_players


class Audience(NamedTuple):
    referee: bool
    domain: int | None = None  # whose players they are; with none, the whole table
    reader: str = TABLE  # the same, as `campaign.known` asks for it
    passed_on: bool = False  # a domain's feed, whose figures must be fit for the whole table too


REFEREE = Audience(referee=True)
WHOLE_TABLE = Audience(referee=False)


def players_of(domain: Domain | None, passed_on: bool = False) -> Audience:
    return Audience(False, domain.pk, domain.key, passed_on) if domain else WHOLE_TABLE


def players_domains(campaign: int) -> set[int]:
    return set(run_by_players(campaign).order_by().values_list("pk", flat=True))
