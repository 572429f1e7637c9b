"""What falls due in a span of days. The preview and the posting share it."""

from collections.abc import Collection, Iterable

from campaign.models import Campaign
from campaign.time.folding import in_brief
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
from campaign.time.line import MAX_SPAN, Due, DueKind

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
ON_PAYDAY = [kind for kind in _KINDS if kind.ON_PAYDAY]


def falls_due(campaign: Campaign, days: int) -> list[Due]:
    return _until(campaign, campaign.today + days, _KINDS)


def soonest(campaign: Campaign, most: int, but: Collection[DueKind]) -> list[Due]:
    """The first few lines, in brief."""
    lines, end = list[Due](), campaign.today + MAX_SPAN
    for kind in _KINDS:
        if kind not in but and end > campaign.today:
            lines = in_order([*lines, *in_brief(_until(campaign, end, [kind]))])[:most]
            if len(lines) == most:
                end = lines[-1].day - 1  # within that day, the other kinds would come after it
    return lines


def _until(campaign: Campaign, end: int, kinds: Iterable[DueKind]) -> list[Due]:
    return in_order(line for kind in kinds for line in kind.due(campaign, end) if line.day <= end)


def in_order(lines: Iterable[Due]) -> list[Due]:
    order = list(KINDS)
    return sorted(lines, key=lambda n: (n.day, order.index(n.kind), n.subject, n.armies))
