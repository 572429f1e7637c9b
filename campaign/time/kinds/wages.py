"""A domain pays its troops."""

from collections.abc import Iterator, Sequence

from campaign.models import Campaign, Payment
from campaign.roster.musters import coming
from campaign.roster.purses import wages_of
from campaign.time import payday
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "wages", "amount", True
changed = payday.changed


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    words = "pays its wages", "pays its hidden troops, unknown to its players"
    return payday.each_payday(campaign, end, NAME, wages_of, *words, changes=_musters)


def _musters(campaign: Campaign) -> Iterator[payday.Change]:
    for each in coming(campaign):
        share = each.wages if each.joins else each.wages._replace(amount=-each.wages.amount)
        yield payday.Change(each.day, each.domain, share)


def records(lines: Sequence[Due], end: int) -> Iterator[Payment]:
    return payday.payments(lines, -1)
