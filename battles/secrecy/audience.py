"""Who is looking."""

from typing import NamedTuple


class Audience(NamedTuple):
    referee: bool
    domain: int | None  # whose players they are; with none, the whole table
    passed_on: bool = False  # a domain's feed, which must be fit for the whole table too


REFEREE = Audience(referee=True, domain=None)
WHOLE_TABLE = Audience(referee=False, domain=None)


def players_of(domain: int | None, passed_on: bool = False) -> Audience:
    return Audience(False, domain, passed_on)
