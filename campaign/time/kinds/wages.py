"""A domain pays its troops."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from campaign.models import Campaign, Payment
from campaign.roster.musters import coming
from campaign.roster.purses import wages_of
from campaign.time import payday
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "wages", "amount", True
changed = payday.changed


def due(campaign: Campaign, end: int, instead: Mapping[int, int] | None = None) -> Iterator[Due]:
    """`instead` is how many of a unit join or leave, where that is not as it was planned."""
    words = "pays its wages", "pays its hidden troops, unknown to its players"
    changes = partial(_musters, instead=instead)
    return payday.each_payday(campaign, end, NAME, wages_of, *words, changes=changes)


def _musters(campaign: Campaign, instead: Mapping[int, int] | None) -> Iterator[payday.Change]:
    for each in coming(campaign, instead):
        share = each.wages if each.joins else each.wages._replace(amount=-each.wages.amount)
        yield payday.Change(each.day, each.domain, share)


def records(lines: Sequence[Due], end: int) -> Iterator[Payment]:
    return payday.payments(lines, -1)
