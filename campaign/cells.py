"""What the rosters hold in a campaign's own columns, for pages: cells, totals and days left."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from campaign.amounts import signed_amount
from campaign.columns import Columns
from campaign.display.words import number
from campaign.fields.own import Cell, is_own
from campaign.fields.table import Field
from campaign.groups import grouped
from campaign.ledger.strength import UnitCount, unit_counts
from campaign.models import Army, Campaign
from campaign.time.stores import Store, Stores

ByRow = dict[int, list[Cell]]


class Cells:
    """Rows that have no cells cost no query."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.columns = campaign, Columns(campaign.pk)

    def fields(self, part: str) -> dict[str, Field]:
        return self.columns.of(part)

    def stores(self, holders: Sequence[Any]) -> list[Store]:
        return Stores(self.campaign, self.columns).of(holders)

    def of(self, part: str, rows: Sequence[Any]) -> ByRow:
        """Armies and places come with their domains."""
        found: ByRow = {row.pk: [] for row in rows}
        if not (filled := [row for row in rows if row.own]):
            return found
        stores = self.stores(filled) if part in ("army", "place") else []
        held = {(each.holder.pk, each.column.key): each for each in stores}
        fields = self.fields(part)
        for row in filled:
            found[row.pk] = [
                self._stored(store, cell) if (store := held.get((row.pk, cell.key))) else cell
                for cell in self._filled(fields, row.own.get)
            ]
        return found

    def _filled(self, fields: dict[str, Field], text_of: Callable[[str], str]) -> list[Cell]:
        return [
            Cell(key, field.label, text, self.columns.by_key[key].numeric)
            for key, field in fields.items()
            if (text := text_of(key))
        ]

    def _stored(self, store: Store, cell: Cell) -> Cell:
        today, days = self.campaign.today, None
        if store.column in self.columns.falling:
            last = store.runs_out(today) if store.held > 0 else today
            days = None if last is None else last - today
        changed = store.held != signed_amount(cell.text)
        return cell._replace(text=number(store.held) if changed else cell.text, days=days)

    def of_units(self, units: Sequence[UnitCount]) -> ByRow:
        fields = self._for(units)
        return {unit.pk: self._filled(fields, unit.cell) for unit in units}

    def totals(self, units: Sequence[UnitCount]) -> list[Cell]:
        """Of the fit."""
        return [
            Cell(key, f.label, number(sum((u.counts_for(f, u.heads) for u in units), Fraction(0))))
            for key, f in self._for(units).items()
            if f.total and any(unit.cell(key) for unit in units)
        ]

    def _for(self, units: Sequence[UnitCount]) -> dict[str, Field]:
        filled = any(unit.type_cells or any(map(is_own, unit.fields)) for unit in units)
        return self.fields("unit") if filled else {}

    def totalled(self, **filters: Any) -> list[UnitCount]:
        """These units, if any column would count them."""
        wanted = any(field.total for field in self.fields("unit").values())
        return unit_counts(archived=False, **filters) if wanted else []

    def of_armies(self, armies: Sequence[Army]) -> ByRow:
        """Each one's totals, and then its own cells."""
        units = grouped(self.totalled(army__in=armies), lambda unit: unit.army)
        own = self.of("army", armies)
        return {pk: self.totals(units.get(pk, [])) + cells for pk, cells in own.items()}

    def headings(self, rows: ByRow, always: Iterable[str] = ()) -> list[Cell]:
        """A cell from each column in which any of these has one, and from the columns `always`."""
        columns = (self.columns.by_key[key] for key in always)
        found = {each.key: Cell(each.key, each.name, "", each.numeric) for each in columns}
        found |= {cell.key: cell for cells in rows.values() for cell in cells}
        return [found[key] for key in self.columns.by_key if key in found] if found else []
