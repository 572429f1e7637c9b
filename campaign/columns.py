"""A campaign's own columns, as more rows of the table of fields."""

from functools import cached_property

from campaign.fields.kinds import Figure, Words
from campaign.fields.own import MAX_COLUMNS
from campaign.fields.table import Field
from campaign.models import Column

TOO_MANY = f"A campaign can have at most {MAX_COLUMNS} columns of its own. Archive one first."


def can_fall_by(store: Column, source: Column) -> bool:
    """By a total of the units, or by another number of the same row that does not fall itself."""
    if not source.numeric or source.key == store.key:
        return False
    if source.part in ("type", "unit"):
        return bool(source.total)
    return source.part == store.part and not (source.falls or source.falls_by)


def field_of(column: Column) -> Field:
    kind, total = (Figure(), column.total) if column.numeric else (Words(), "")
    return Field(column.key, column.name, kind, players=column.players, total=total)


class Columns:
    """They are read once, and only if they are asked for."""

    def __init__(self, campaign: int) -> None:
        self.campaign = campaign

    @cached_property
    def by_key(self) -> dict[str, Column]:
        in_use = Column.objects.filter(campaign=self.campaign, archived=False)
        return {column.key: column for column in in_use.order_by("pk")}

    @cached_property
    def falling(self) -> list[Column]:
        stores = (c for c in self.by_key.values() if c.numeric and c.part in ("army", "place"))
        return [each for each in stores if each.falls or each.falls_by in self.by_key]

    def of(self, part: str) -> dict[str, Field]:
        """A unit has a cell in its type's columns too."""
        parts = ("type", "unit") if part == "unit" else (part,)
        return {key: field_of(each) for key, each in self.by_key.items() if each.part in parts}
