"""What one head counts for in a battle: a figure of its type, an own column's, or just one."""

from fractions import Fraction
from typing import NamedTuple

from battles.systems.options import MEASURES, Measure
from battles.systems.table import SYSTEMS
from campaign.amounts import signed_amount
from campaign.columns import field_of
from campaign.ledger.strength import UnitCount
from campaign.models import Amendment, Campaign, Column, UnitType
from campaign.rule_sets import strength_columns, uses
from rules.state import Setup

LABELS = {"value": "Combat value", "worth": "Worth"}


def _usable(cell: str) -> Fraction | None:
    figure = signed_amount(cell)
    return None if figure is None or figure < 0 else figure


class Yardstick(NamedTuple):
    """A figure is as a referee writes it, which may be for a whole unit. A value is one head's."""

    measure: Measure
    name: str = ""  # of the column that is the strength, unless that is heads
    column: Column | None = None  # unless it has gone since the battle began

    @classmethod
    def of_battle(cls, campaign: Campaign, setup: Setup) -> "Yardstick":
        column = _called(campaign, setup.measure) if setup.measure else None
        return cls(SYSTEMS[setup.system].MEASURE, setup.measure, column)

    @property
    def label(self) -> str:
        return LABELS.get(self.measure, self.name)

    @property
    def by_unit(self) -> bool:
        return bool(self.column and self.column.total == "unit")

    @property
    def on_types(self) -> bool:
        """Whether a type has somewhere to keep its figure."""
        return self.measure in MEASURES or bool(self.column and self.column.part == "type")

    def others(self, campaign: Campaign) -> list[Measure]:
        """The figures that a new type needs besides, for the campaign's other rules."""
        return [each for each in MEASURES if each != self.measure and uses(campaign, each)]

    def value(self, figure: Fraction | None, heads: int) -> Fraction | None:
        if self.measure not in MEASURES and not self.name:
            return Fraction(1)
        return figure / heads if figure and self.by_unit else figure

    def figure(self, value: Fraction, heads: int) -> Fraction:
        return value * heads if self.by_unit else value

    def figure_of(self, kind: UnitType) -> Fraction | None:
        if self.measure in MEASURES:
            return Fraction(getattr(kind, self.measure))
        return _usable(kind.own.get(self.column.key, "")) if self.column else None

    def value_of(self, unit: UnitCount) -> Fraction | None:
        """Give it the whole unit, so that a part of it brings its share."""
        if self.measure in MEASURES:
            value: Fraction = getattr(unit, self.measure)
            return value
        if self.column and _usable(unit.cell(self.column.key)) is not None:
            return unit.counts_for(field_of(self.column), unit.heads) / unit.heads
        return self.value(None, unit.heads)


def _called(campaign: Campaign, name: str) -> Column | None:
    """A battle has only its column's name, which may have been changed since."""
    columns = {each.pk: each for each in strength_columns(campaign).values()}
    named = [each for each in columns.values() if each.name == name]
    renamings = Amendment.objects.filter(column__in=columns, field="name", was=name)
    found = named or [columns[pk] for pk in renamings.values_list("column", flat=True)]
    return max(found, key=lambda each: each.key == campaign.strength, default=None)
