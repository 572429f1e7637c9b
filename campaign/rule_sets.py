"""Which rules a campaign uses, and so which of the rosters' fields are put away."""

from campaign.models import Campaign, Column

OTHER = "other"  # a game of the referee's own
NAMES = {"12d20": "12d20", "attrition": "Attrition", OTHER: "Another game"}
HEADS = "heads"  # chosen as the strength. Until there is a choice, heads count too
# The fields, of any part or of the campaign, that only some systems read.
_READ_BY = {
    "value": {"12d20"},
    "dodge": {"12d20"},
    "morale": {"12d20"},
    "morale_target": {"12d20"},
    "casualties": {"12d20"},
    "worth": {"attrition"},
    "stronghold": {"attrition"},
    "encounters": {"attrition"},
}


def uses(campaign: Campaign, field: str) -> bool:
    return field not in _READ_BY or not _READ_BY[field].isdisjoint(campaign.systems)


def uses_built_in(campaign: Campaign) -> bool:
    return any(name != OTHER for name in campaign.systems)


def strength_columns(campaign: Campaign) -> dict[str, Column]:
    """Those that could be the strength under other rules, by key."""
    numbers = Column.objects.filter(
        campaign=campaign, archived=False, numeric=True, part__in=("type", "unit")
    )
    return {column.key: column for column in numbers.exclude(total="").order_by("pk")}


def put_away(campaign: Campaign) -> set[str]:
    return {field for field in _READ_BY if not uses(campaign, field)}
