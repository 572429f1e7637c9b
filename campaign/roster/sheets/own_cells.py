"""What a sheet's cells in the campaign's own columns change."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from campaign.columns import field_of
from campaign.display.words import MAX_NAME, shortened
from campaign.fields.own import value_of
from campaign.fields.table import Field
from campaign.groups import grouped
from campaign.models import Army, Domain, UnitType
from campaign.reading.download import as_cell
from campaign.roster.revising import UnitRow
from campaign.roster.sheets.armies import Armies
from campaign.roster.sheets.own_columns import ColumnPlan, OwnColumns, figure_in
from campaign.roster.sheets.plans import ArmyPlan, DomainPlan, RowPlan, TypePlan
from campaign.roster.sheets.types import Types


class OwnCells:
    """Call `fill` once the columns and types are settled and the units matched."""

    def __init__(self, columns: OwnColumns, armies: Armies, types: Types) -> None:
        self.columns, self.armies, self.types = columns, armies, types
        self.rosters, self.findings = columns.rosters, columns.findings

    @cached_property
    def unit_fields(self) -> dict[str, Field]:
        return {p.column.key: field_of(p.column) for p in self.columns.of("type", "unit")}

    def fill(self) -> None:
        for plan in self.columns.of("type"):
            for kind, rows in grouped(self.types.rows, lambda row: row.type).items():
                if told := self._amend(plan, kind, kind.type, self._of_type(plan, kind.type, rows)):
                    self.types.told.append(f"{kind.type}: {told}")
        for plan in self.columns.of("army"):
            for each in self.armies.plans:
                if told := self._amend(plan, each, each.army, self._of(plan, each.army, each.rows)):
                    each.told.append(told)
        for plan in self.columns.of("domain"):
            for home, rows in grouped(self.columns.rows, lambda row: row.army.domain).items():
                if told := self._amend(plan, home, home.domain, self._of(plan, home.domain, rows)):
                    rows[0].army.told.append(f"{home.domain}: {told}")

    def of_unit(self, row: RowPlan, was: UnitRow) -> dict[str, str]:
        """Those that change. A typed cell that only repeats the type's is not the unit's own."""
        cells = {}
        for plan in self.columns.of("type", "unit"):
            key, typed = plan.column.key, plan.column.part == "type"
            own = was.fields.get(key, "")
            cell = self._read(plan, row, own, *(("unit", "") if typed else ()))
            usual = row.type.amended.get(key, value_of(row.type.type, key))
            if cell not in (None, own) and cell == usual and plan.written(row, "unit") is None:
                cell = ""
            if cell is not None and cell != own:
                cells[key] = cell
        return cells

    def _read(self, plan: ColumnPlan, row: RowPlan, present: str, *parts: str) -> str | None:
        """The row's cell as the column keeps it, or None if there is none to go by."""
        column, cell = plan.column, plan.written(row, *parts)
        if not cell:
            return cell
        if len(cell) > MAX_NAME:
            self.findings.problems.append(
                f"“{shortened(cell, 60)}” is over {MAX_NAME} characters long. Shorten it."
            )
        figure = figure_in(cell) if column.numeric else None
        if as_cell(present) == cell or (figure and figure == figure_in(present)):
            return present
        # A column that once held words may have some still, and its download brings them along.
        if figure or not column.numeric or (row.line.exact and not column.pk):
            return figure or cell
        self.findings.remarks.append(f"{column}: “{shortened(cell, 60)}” is not a number.")
        return None

    def _amend(
        self,
        plan: ColumnPlan,
        owner: TypePlan | ArmyPlan | DomainPlan,
        part: UnitType | Army | Domain,
        cell: str | None,
    ) -> str:
        field, was = field_of(plan.column), value_of(part, plan.column.key)
        if cell is None or cell == was:
            return ""
        owner.amended = owner.amended | {field.name: cell}
        return field.compared(was, cell) if was else field.stated(cell)

    def _of_type(self, plan: ColumnPlan, kind: UnitType, rows: list[RowPlan]) -> str | None:
        if "type" in plan.headings.values():
            return self._of(plan, kind, rows, "type")
        present = value_of(kind, plan.column.key)
        cells = Counter(filter(None, (self._read(plan, row, present, "") for row in rows)))
        # Units that the sheet does not have must not change with those that it does.
        if not cells or (present and (present in cells or kind.pk in self._types_elsewhere)):
            return None
        return cells.most_common(1)[0][0]

    @cached_property
    def _types_elsewhere(self) -> set[int]:
        if self.findings.choices.adding:
            return self.rosters.used
        plans = self.armies.plans
        outside = self.rosters.types_outside({plan.army.pk for plan in plans} - {None})
        return outside | {unit.type for plan in plans for unit in (*plan.absent, *plan.unseen)}

    def _of(
        self,
        plan: ColumnPlan,
        owner: UnitType | Army | Domain,
        rows: Sequence[RowPlan],
        *parts: str,
    ) -> str | None:
        """What its rows agree on. A downloaded cell that was left gives way to one that was not."""
        key, present = plan.column.key, value_of(owner, plan.column.key)
        edited, left, its_own = [], [], set()
        for row in rows:
            earlier = self._earlier(row, owner)
            if (cell := self._read(plan, row, present, *parts)) is None:
                continue
            if not row.source or earlier[0] == owner:
                its_own.add(cell)
            as_it_was = {value_of(each, key) for each in earlier}
            if cell and (cell in as_it_was or (row.line.exact and cell == present)):
                left.append(cell)
            elif cell:
                edited.append(cell)
        values = edited or ([] if owner.pk else left[:1])
        cell = self.findings.agreed(owner.name, f"its {plan.column}", values)
        return "" if cell is None and its_own == {""} and any(r.source for r in rows) else cell

    def _earlier(
        self, row: RowPlan, like: UnitType | Army | Domain
    ) -> Sequence[UnitType | Army | Domain]:
        """Whose cells a downloaded row may have: its unit's type, army or domain comes first."""
        if not (unit := row.source):
            return ()
        if isinstance(like, UnitType):
            return [self.rosters.types[unit.type]]
        former = self.rosters.former_armies(unit.pk) if row in self.armies.outdated else []
        armies = [self.rosters.army[pk] for pk in (unit.army, *former)]
        return armies if isinstance(like, Army) else [army.domain for army in armies]
