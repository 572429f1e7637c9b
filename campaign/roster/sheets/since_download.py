"""The rows of one download: each cell as it was, as it is in the sheet, and as it is now."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from campaign.display.words import labelled, number
from campaign.groups import grouped
from campaign.models import Army, UnitType
from campaign.reading import Line
from campaign.reading.own_headings import own_heading
from campaign.reading.stamps import note_mark
from campaign.roster.revising import UnitRow
from campaign.roster.sheets.plans import Findings, tag
from campaign.roster.sheets.present import plain
from campaign.roster.sheets.sheet_cells import NAMED, NOTES, SheetCell, cells_of, with_cells
from campaign.roster.sheets.snapshots import Snapshot
from campaign.roster.unit_types import KnownTypes

SHEET, APP, BOTH = "sheet", "app", "both"  # answers to a clash
_WHERE = ("location", "destination")
_HERE = SheetCell("location", "army")


class Row(NamedTuple):
    line: Line
    owners: dict[str, Any]  # whose its cells are, by part


class Download:
    """The rows that bear one stamp, with the rosters then and now."""

    def __init__(self, then: Snapshot, now: Snapshot, findings: Findings) -> None:
        self.then, self.now, self.findings = then, now, findings
        self.by_key = {now.units[pk].key: pk for pk in then.units if then.has(pk)}
        self.units: dict[int, int] = {}  # by the place of its row
        self.armies: set[int] = set()
        self.gone: dict[int, str] = {}
        self._placed: dict[tuple[str, str], str] = {}  # armies that the sheet puts somewhere
        self._types = KnownTypes(now.named[UnitType].all)
        self._parts = {heading: part for heading, (_, part) in now.layout.own.items()}
        today = {(f.name, part): heading for heading, (f, part) in now.layout.own.items()}
        # A column may have been renamed, given another total, or archived.
        self._headings = {
            heading: today.get((field.name, part))
            for heading, (field, part) in then.layout.own.items()
        }

    def caught_up(self, lines: dict[int, Line]) -> dict[int, Line]:
        headings = {heading for line in lines.values() for heading in line.own}
        self.findings.remarks += [
            f"The column “{own_heading(heading).name}” has been archived since the download."
            for heading, now in self._headings.items()
            if not now and heading in headings
        ]
        lines = {at: self._reheaded(line) for at, line in lines.items()}
        for key, copies in grouped(lines, lambda at: lines[at].key).items():
            if (unit := self.by_key.get(key)) and not self.findings.choices.adding:
                was = _row_of(self.then, unit).line if copies[1:] else lines[copies[0]]
                self.units[max(copies, key=lambda at: _likeness(lines[at], was))] = unit
        merged = {at: self._row(at, line) for at, line in lines.items()}
        for at, line in merged.items() if self._placed else ():
            # A march that began since the download is not in the way of that.
            if (goal := self._placed.get((line.army, line.domain))) is not None:
                merged[at] = replace(line, destination=goal)
        return merged | {to: merged[at] for to, at in self._order(lines).items()}

    def _reheaded(self, line: Line) -> Line:
        if all(self._headings.get(heading, heading) == heading for heading in line.own):
            return line
        own = {self._headings.get(heading, heading): cell for heading, cell in line.own.items()}
        return replace(line, own={heading: cell for heading, cell in own.items() if heading})

    def _row(self, at: int, line: Line) -> Line:
        unit = self.by_key.get(line.key)
        army = self.then.units[unit].army if unit else self._army_named(line)
        cells = list(cells_of(line, self._parts))
        renamed = {c: self._renamed(c.name, c.of(line), line) for c in cells if c.field in NAMED}
        if army and line.stamp:
            self.armies.add(army)
        if unit and at in self.units and not self.now.has(unit):
            self.gone[at] = labelled(line.name, f"{line.count:,} {line.type}")
        elif army and not line.type and self.now.armies[army].archived:
            self.gone[at] = line.army
        elif unit and at in self.units:
            versions = (_row_of(when, unit) for when in (self.then, self.now))
            return self._merged(line, cells, renamed, *versions)
        elif army and line.stamp and not self.now.armies[army].archived:
            # A copied row is a new unit, but what it says of its army and type is as old.
            its = self.then.units[unit] if unit else None
            parts = ("army", "domain", "type") if its else ("army", "domain")
            versions = (_row_in(when, army, its) for when in (self.then, self.now))
            return self._merged(line, [c for c in cells if c.part in parts], renamed, *versions)
        return with_cells(line, renamed)

    def _army_named(self, line: Line) -> int | None:
        alike = self.then.named[Army].find(line.army)
        found = [army for army in alike if plain(army.domain.name) == plain(line.domain)] or alike
        return found[0].pk if len(found) == 1 else None

    def _renamed(self, field: str, name: str, line: Line) -> str:
        """What is now the name of whatever had this one."""
        model = NAMED[field]
        if model is Army:
            pks = [pk] if (pk := self._army_named(line)) else []
        else:
            pks = [each.pk for each in self.then.named[model].find(name)]
        if not pks or self.then.rows[model][pks[0]].name == self.now.rows[model][pks[0]].name:
            return name
        return str(self.now.rows[model][pks[0]].name)

    def _merged(
        self, line: Line, cells: list[SheetCell], merged: dict[SheetCell, Any], then: Row, now: Row
    ) -> Line:
        """`merged` begins as its names, brought up to date."""
        was = self._reheaded(then.line)
        for cell in cells:
            mine, present = merged.get(cell, cell.of(line)), cell.of(now.line)
            owner = now.owners[cell.part]
            if not _is_edited(cell, line, was):
                merged[cell] = present if mine or cell.field != "army_note" else mine
            elif self._same(cell, mine, present):
                continue
            elif then.owners[cell.part] != owner:
                merged[cell] = present
                self.findings.remarks.append(
                    f"{labelled(now.line.name, now.line.type) or now.line.army} has had another "
                    f"{cell.part} since the download, so its {cell}, “{cell.shown(mine)}”, "
                    "is left out."
                )
            elif self._changed(cell, line, was, now.line):
                merged[cell] = self._clash(cell, owner, mine, was, now.line)
        result = with_cells(line, {c: v for c, v in merged.items() if v != c.of(line)})
        if "location" in line.given and not self._same(_HERE, result.location, now.line.location):
            self._placed[result.army, result.domain] = line.destination
        return result

    def _same(self, cell: SheetCell, mine: Any, present: Any) -> bool:
        if cell.field == "type" and (kind := self._types.match(mine)) and kind.name == present:
            return True
        if cell.field in NAMED:
            return plain(mine) == plain(present)
        return bool(cell.plainly(mine) == cell.plainly(present))

    def _changed(self, cell: SheetCell, line: Line, then: Line, now: Line) -> bool:
        """Whether the app's has. Another name for the same thing is no change."""
        if cell.field in NOTES and line.stamp:
            return bool(note_mark(cell.plainly(cell.of(now))) != getattr(line.stamp, cell.name))
        if cell.field in _WHERE:
            moved = (self._renamed(each, then[each], then) != now[each] for each in _WHERE)
            return cell.field == "location" and any(moved)
        was = (
            self._renamed(cell.name, cell.of(then), then) if cell.field in NAMED else cell.of(then)
        )
        return bool(cell.plainly(was) != cell.plainly(cell.of(now)))

    def _clash(self, cell: SheetCell, owner: Any, mine: Any, then: Line, now: Line) -> Any:
        was, present = cell.of(then), cell.of(now)
        values = {SHEET: mine, APP: present}
        labels = {SHEET: "The sheet’s", APP: "The app’s"}
        figures = [cell.plainly(each) for each in (was, mine, present)]
        counts = cell.field in ("count", "wounded") or cell.own
        if counts and all(type(each) in (int, Fraction) for each in figures):
            more = figures[1] - figures[0]
            if figures[2] + more >= 0:
                values[BOTH] = figures[2] + more
                labels[BOTH] = (
                    f"The app’s, {'plus' if more > 0 else 'less'} the sheet’s {number(abs(more))}"
                )
        whose = f"{labelled(now.name, now.type)} in {now.army}" if cell.part == "unit" else owner
        before = "" if cell.field in NOTES else f" It was {cell.shown(was)}."
        answer = self.findings.ask(
            tag("clash", cell, getattr(owner, "pk", owner), figures),
            f"{whose}: {cell} has changed both in the sheet and in the app.{before}",
            {key: f"{labels[key]}: {cell.shown(value)}" for key, value in values.items()},
            or_new=False,
        )
        return values[answer or APP]

    def _order(self, lines: dict[int, Line]) -> dict[int, int]:
        """For each place in the sheet, the row that is to be there.

        Rows that are still in their old order take the present one.
        """
        then, now, units = self.then, self.now, self.units
        stayed = [
            at
            for at in sorted(units.keys() - self.gone.keys())
            if plain(lines[at].army) in ("", plain(then.armies[then.units[units[at]].army].name))
        ]
        untouched = [
            at
            for own in grouped(stayed, lambda at: then.units[units[at]].army).values()
            if own == sorted(own, key=lambda at: then.rank(units[at]))
            for at in own
        ]
        order: dict[int, int] = {}
        for own in grouped(sorted(untouched), lambda at: now.units[units[at]].army).values():
            order |= zip(own, sorted(own, key=lambda at: now.rank(units[at])), strict=True)
        return order

    def held(self) -> set[int]:
        """The units that it had when it was made."""
        there = (pk for pk in self.by_key.values() if self.then.units[pk].army in self.armies)
        return set(there) - self.then.unmustered | set(self.units.values())

    def deleted_but_changed(self) -> set[int]:
        def numbers(when: Snapshot, pk: int) -> tuple[int, ...]:
            unit = when.units[pk]
            return unit.army, unit.type, unit.heads, unit.wounded

        deleted = self.held() - set(self.units.values())
        return {pk for pk in deleted if numbers(self.then, pk) != numbers(self.now, pk)}


def _is_edited(cell: SheetCell, line: Line, then: Line) -> bool:
    mine = cell.plainly(cell.of(line))
    if cell.field in NOTES and line.stamp:
        # An army's note is on only one of its rows.
        given = mine or cell.field == "note"
        return bool(given and note_mark(mine) != getattr(line.stamp, cell.name))
    return bool(mine != cell.plainly(cell.of(then)))


def _row_of(when: Snapshot, pk: int) -> Row:
    unit = when.units[pk]
    return _row_in(when, unit.army, unit)


def _row_in(when: Snapshot, army: int, unit: UnitRow | None) -> Row:
    owners: dict[str, Any] = {"army": when.armies[army], "domain": when.armies[army].domain}
    if not unit:
        return Row(when.army_line(army), owners)
    owners |= {"unit": unit.pk, "type": when.rows[UnitType][unit.type]}
    return Row(when.unit_line(unit), owners)


def _likeness(line: Line, was: Line) -> tuple[bool, ...]:
    return tuple(line[field] == was[field] for field in ("army", "name", "type", "count"))
