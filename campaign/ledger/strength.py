"""Headcounts and what they are worth, summed from the ledger every time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import QuerySet, Sum
from django.db.models.functions import Coalesce

from campaign.amounts import signed_amount
from campaign.fields.table import UNIT_FIELDS, Field
from campaign.models import Campaign, Captives, Entry, Unit, UnitType
from campaign.models.roster import IN_ORDER

UNIT_COLUMNS = (*UNIT_FIELDS, "own")
MOVES = ("split", "merge", "transfer")  # the kinds of posting that take heads to another unit


class UnitCount(NamedTuple):
    """A unit with its present numbers. Lighter than a model, for long rosters."""

    pk: int
    army: int
    archived: bool
    type: str
    value: Fraction
    worth: Fraction
    wage: Fraction | None  # its own, or else its type's
    heads: int
    wounded: int
    type_cells: Mapping[str, str]
    fields: Mapping[str, Any]

    def cell(self, column: str) -> str:
        """What it has in one of the campaign's own columns, or else what its type has."""
        return str(self.fields.get(column) or self.type_cells.get(column, ""))

    def counts_for(self, column: Field, heads: int) -> Fraction:
        """What so many of its heads add to a column's total."""
        amount = signed_amount(self.cell(column.name)) or Fraction(0)
        return amount * (heads if column.total == "head" else bool(heads))

    @property
    def name(self) -> str:
        return str(self.fields["name"])

    @property
    def hidden(self) -> bool:
        return bool(self.fields["hidden"])

    def __str__(self) -> str:
        return self.name or self.type


@dataclass
class Totals:
    heads: int = 0
    wounded: int = 0
    value: Fraction | int = 0
    worth: Fraction | int = 0
    wage: Fraction | int = 0

    def add(
        self, kind: UnitCount | UnitType, heads: int, wounded: int, own_wage: Fraction | None = None
    ) -> None:
        self.heads += heads
        self.wounded += wounded
        self.value += heads * _plain(kind.value)
        self.worth += heads * _plain(kind.worth)
        if wage := kind.wage if own_wage is None else own_wage:
            self.wage += (heads + wounded) * _plain(wage)


def _plain(amount: Fraction) -> Fraction | int:
    """Most amounts are whole, and whole numbers add up far more quickly."""
    return amount.numerator if amount.denominator == 1 else amount


def with_heads(units: QuerySet[Unit]) -> QuerySet:
    """In their armies' order, each with its `heads` and `wounded`."""
    sums = {name: Sum(f"entries__{name}", default=0) for name in ("heads", "wounded")}
    return units.values("pk").annotate(**sums).order_by(*IN_ORDER)


def unit_fields(row: Sequence[Any]) -> dict[str, Any]:
    """From a row that ends with `UNIT_COLUMNS`. An own column's cell is there only if filled."""
    return dict(zip(UNIT_FIELDS, row[-len(UNIT_COLUMNS) : -1], strict=True), **row[-1])


def unit_counts(**filters: Any) -> list[UnitCount]:
    rows = with_heads(Unit.objects.filter(**filters)).values_list(
        *("pk", "army", "archived", "type__name", "type__value", "type__worth"),
        Coalesce("wage", "type__wage"),
        *("heads", "wounded", "type__own", *UNIT_COLUMNS),
    )
    return [UnitCount._make((*row[:10], unit_fields(row))) for row in rows]


def unit_count(unit: Unit) -> UnitCount:
    return unit_counts(pk=unit.pk)[0]


def total(units: Iterable[UnitCount]) -> Totals:
    totals = Totals()
    for unit in units:
        totals.add(unit, unit.heads, unit.wounded)
    return totals


def combined(parts: Iterable[Totals]) -> Totals:
    sums: Any = map(sum, zip(*(vars(part).values() for part in parts), strict=True))
    return Totals(*sums)


def types_of(campaign: int) -> dict[int, UnitType]:
    return UnitType.objects.filter(campaign=campaign).order_by("pk").in_bulk()


def totals_by(campaign: Campaign, owner: str, pks: list[int], **filters: Any) -> dict[int, Totals]:
    """Totals for each army or domain; `owner` is the path to it from an entry."""
    types = types_of(campaign.pk)
    entries = Entry.objects.filter(**{f"{owner}__in": pks}, **filters)
    sums = entries.values_list(owner, "unit__type", "unit__wage")
    totals: dict[int, Totals] = defaultdict(Totals)
    for pk, type_pk, wage, heads, wounded in sums.annotate(Sum("heads"), Sum("wounded")):
        totals[pk].add(types[type_pk], heads, wounded, wage)
    return totals


def captives_held(campaign: Campaign) -> Any:
    """The bands of captives that still have anyone in them, each with its `heads`."""
    bands = Captives.objects.filter(campaign=campaign).annotate(heads=Sum("entries__heads"))
    return bands.filter(heads__gt=0)
