"""What falls due in a span of days. The preview and the posting share it."""

from collections.abc import Iterable

from campaign.models import Campaign
from campaign.time.kinds import (
    arrivals,
    income,
    meetings,
    messages,
    musters,
    recoveries,
    reminders,
    shortages,
    sieges,
    wages,
)
from campaign.time.line import Due, DueKind

# In the order that they come within a day.
_KINDS: tuple[DueKind, ...] = (
    arrivals,
    recoveries,
    musters,
    income,
    wages,
    reminders,
    messages,
    shortages,
    sieges,
    meetings,
)
KINDS = {kind.NAME: kind for kind in _KINDS}


def falls_due(campaign: Campaign, days: int, paydays: bool = True, but: str = "") -> list[Due]:
    end = campaign.today + days
    kinds = (kind for kind in _KINDS if (paydays or not kind.ON_PAYDAY) and but != kind.NAME)
    return in_order(line for kind in kinds for line in kind.due(campaign, end) if line.day <= end)


def in_order(lines: Iterable[Due]) -> list[Due]:
    order = list(KINDS)
    return sorted(lines, key=lambda n: (n.day, order.index(n.kind), n.subject, n.armies))
