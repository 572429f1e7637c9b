"""Which rules a campaign uses, and so which of the rosters' fields are put away."""

from campaign.models import Campaign

OTHER = "other"  # a game of the referee's own
# The fields, of any part, that only some systems read.
_READ_BY = {
    "value": {"12d20"},
    "dodge": {"12d20"},
    "worth": {"attrition"},
    "stronghold": {"attrition"},
    "morale": {"12d20", "attrition"},
}


def uses(campaign: Campaign, field: str) -> bool:
    return field not in _READ_BY or not _READ_BY[field].isdisjoint(campaign.systems)
