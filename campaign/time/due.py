"""What falls due in a span of days. The preview and the posting share it."""

from campaign.models import Campaign
from campaign.time.kinds import arrivals, income, meetings, musters, recoveries, reminders, wages
from campaign.time.line import Due, DueKind

# In the order that they come within a day.
_KINDS: tuple[DueKind, ...] = (arrivals, recoveries, musters, income, wages, reminders, meetings)
KINDS = {kind.NAME: kind for kind in _KINDS}


def falls_due(campaign: Campaign, days: int, paydays: bool = True) -> list[Due]:
    end, order = campaign.today + days, list(KINDS)
    kinds = (kind for kind in _KINDS if paydays or not kind.ON_PAYDAY)
    lines = (line for kind in kinds for line in kind.due(campaign, end) if line.day <= end)
    return sorted(lines, key=lambda n: (n.day, order.index(n.kind), n.subject, n.armies))
