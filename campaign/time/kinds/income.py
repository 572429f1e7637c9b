"""A domain takes the income of its places."""

from collections.abc import Iterator, Sequence

from campaign.models import Campaign, Payment
from campaign.roster.purses import income_of
from campaign.time import payday
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "income", "amount", True
changed = payday.changed


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    words = "takes its income", "takes income from hidden places, unknown to its players"
    return payday.each_payday(campaign, end, NAME, income_of, *words)


def records(lines: Sequence[Due], end: int) -> Iterator[Payment]:
    return payday.payments(lines, 1)
