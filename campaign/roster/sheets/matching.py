"""Which unit on the rosters each row is."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import chain, islice

from campaign.display.words import labelled, troops
from campaign.groups import grouped
from campaign.roster.revising import UnitRow
from campaign.roster.sheets.plans import NEW, ArmyPlan, Findings, RowPlan, tag
from campaign.roster.sheets.present import Rosters, plain

_MOST_OPTIONS = 12


def name_by_unit(rosters: Rosters, plan: ArmyPlan) -> None:
    """In "20 Eel-men", what looks like a type may be the name of one of the army's units.

    Words that say more than their type, as in "archers with axes", are kept as a name.
    """
    units = grouped(rosters.by_army.get(plan.army.pk, ()), lambda unit: plain(unit.name))
    for row in plan.units:
        line = row.line
        named = units.get(plain(line.type)) if line.name in ("", line.type) else None
        if named and not (line.exact or rosters.known.match(line.type)):
            row.line = replace(line, name=named[0].name, type=rosters.types[named[0].type].name)
        elif not (line.name or line.exact) and (name := rosters.known.described(line.type)):
            row.line = replace(line, name=name)


class Matcher:
    def __init__(
        self, rosters: Rosters, plans: Sequence[ArmyPlan], findings: Findings, unseen: set[int]
    ) -> None:
        """The units `unseen` have come since the sheet was downloaded."""
        self.rosters, self.plans, self.findings = rosters, plans, findings
        self.unseen = unseen
        self.claimed: set[int] = set()

    def match(self) -> None:
        rows = [row for plan in self.plans for row in plan.units]
        self._by_id(rows)
        for plan in self.plans:
            self._by_name_and_type(plan)
        self._ask(rows)
        for plan in self.plans:
            plan.absent = [unit for unit in self._left(plan) if unit.pk not in self.unseen]
            plan.unseen = [unit for unit in self._left(plan) if unit.pk in self.unseen]

    def _pair(self, row: RowPlan, unit: UnitRow) -> None:
        row.was = unit
        self.claimed.add(unit.pk)

    def _left(self, plan: ArmyPlan) -> list[UnitRow]:
        return [u for u in self.rosters.by_army.get(plan.army.pk, ()) if u.pk not in self.claimed]

    def _by_id(self, rows: list[RowPlan]) -> None:
        """Of rows that were copied with their id, the unit is the one most like it."""
        for key, copies in grouped(rows, lambda row: row.line.key).items():
            for unit in self.rosters.by_key.get(key, ()) if key else ():
                if free := [(_likeness(row, unit), row) for row in copies if not row.was]:
                    self._pair(max(free, key=lambda each: each[0])[1], unit)

    def _by_name_and_type(self, plan: ArmyPlan) -> None:
        def by(
            of_row: Callable[[RowPlan], Hashable], of_unit: Callable[[UnitRow], Hashable]
        ) -> None:
            units = grouped(self._left(plan), of_unit)
            for key, rows in grouped((r for r in plan.units if not r.was), of_row).items():
                if key and key in units:
                    self._in_order(rows, units[key])

        by(lambda r: (plain(r.line.name), r.type.type.pk), lambda u: (plain(u.name), u.type))
        by(lambda r: plain(r.line.name), lambda u: plain(u.name))
        if not any(row.line.name or row.line.key for row in plan.rows):
            by(lambda r: r.type.type.pk, lambda u: u.type)

    def _in_order(self, rows: list[RowPlan], units: list[UnitRow]) -> None:
        """Of several alike, those whose numbers agree, and then the rest if they pair off."""
        by_heads = {n: deque(same) for n, same in grouped(units, lambda u: u.heads).items()}
        for row in rows:
            if same := by_heads.get(row.line.count):
                self._pair(row, same.popleft())
        left = [unit for unit in units if unit.pk not in self.claimed]
        if len(rows) == len(units) and self.unseen.isdisjoint(unit.pk for unit in left):
            for row, unit in zip([row for row in rows if not row.was], left, strict=True):
                self._pair(row, unit)

    def _ask(self, rows: list[RowPlan]) -> None:
        """A row that is left may be a unit that is left: renamed, retyped or moved."""
        left = [unit for plan in self.plans for unit in self._left(plan)]
        by_type = grouped(left, lambda u: (u.army, u.type))
        by_name = grouped((u for u in left if u.name), lambda u: (u.army, plain(u.name)))
        moved = grouped((u for u in left if u.name), lambda u: (plain(u.name), u.type))
        seen: Counter[object] = Counter()
        for row in rows:
            line, army, kind = row.line, row.army.army, row.type.type.pk
            about = (plain(army.name), army.pk, plain(line.name), plain(line.type))
            seen[about] += 1
            if row.was:
                continue
            near = chain(
                by_name.get((army.pk, plain(line.name)), ()),
                by_type.get((army.pk, kind), ()),
                moved.get((plain(line.name), kind), ()),
            )
            units = {str(u.pk): u for u in islice(near, 5 * _MOST_OPTIONS)}
            # One that an earlier answer took is not offered again.
            free = [unit for unit in units.values() if unit.pk not in self.claimed]
            if options := {str(u.pk): self._label(u, row) for u in free[:_MOST_OPTIONS]}:
                written = labelled(line.name, f"{line.count:,} {line.type}")
                answer = self.findings.ask(
                    tag(about, seen[about]),
                    f"Which unit is “{written}” in {army}?",
                    options | {NEW: "A new unit"},
                )
                row.unsure = answer is None
                if answer in units:
                    self._pair(row, units[answer])

    def _label(self, unit: UnitRow, row: RowPlan) -> str:
        label = labelled(unit.name, troops(unit.heads, self.rosters.types[unit.type].name))
        same = unit.army == row.army.army.pk
        return label if same else f"{label}, moved from {self.rosters.army[unit.army]}"


def _likeness(row: RowPlan, unit: UnitRow) -> tuple[bool, ...]:
    return (
        row.army.army.pk == unit.army,
        plain(row.line.name) == plain(unit.name),
        row.type.type.pk == unit.type,
        row.line.count == unit.heads,
    )
