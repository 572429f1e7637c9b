"""The entries as they would be if what was taken back had never been made.

Leaving out the postings that do not stand is not enough for a unit that has moved: take back a loss
of 10 from before the move, and it is 80 that moved and not 70. Such units are gone over again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from campaign.groups import grouped
from campaign.ledger.mergers import linked
from campaign.ledger.pairing import ROW_COLUMNS, Row
from campaign.ledger.settling import Numbers
from campaign.models import Amendment, Army, Assignment, Defection, Entry, Merger, Posting
from campaign.models.ledger import ITS_TURN


class StandingEntries(NamedTuple):
    stored: QuerySet[Entry]  # of most units
    restated: list[Row]  # of the rest, in order


def standing_entries(campaign: int) -> StandingEntries:
    stored = Entry.objects.filter(posting__stands=True)
    undone = list(
        Posting.objects.filter(campaign=campaign, stands=False).values_list("pk", flat=True)
    )
    units = _upset_by(undone) if undone else set()
    if not units:
        return StandingEntries(stored, [])
    mergers = Merger.objects.filter(posting__campaign=campaign).exclude(into=None)
    merged = list(mergers.order_by("pk").values_list("posting", "unit", "into", "posting__stands"))
    pairs = [{unit, into} for _, unit, into, _ in merged]
    units = linked(units, pairs)
    return StandingEntries(stored.exclude(unit__in=units), _Replay(units, merged).rows)


@cache
def _of_moved_units() -> QuerySet[Entry]:
    return Entry.objects.filter(Exists(Entry.objects.filter(unit=OuterRef("unit"), derived=True)))


def _upset_by(postings: Collection[int]) -> set[int]:
    by_itself = _of_moved_units().filter(posting__in=postings).values_list("unit", flat=True)
    armies = Defection.objects.filter(posting__in=postings).values("army")
    return set(by_itself.union(Entry.objects.filter(army__in=armies).values_list("unit")))


class _Replay:
    def __init__(self, units: Collection[int], merged: list[Any]) -> None:
        entries = Entry.objects.filter(unit__in=units).order_by("pk")
        columns = ITS_TURN, *ROW_COLUMNS[1:], "posting__stands"
        stored = [(Row._make(row), ok) for *row, ok in entries.values_list(*columns)]
        self.latest = {row.unit: row for row, _ in reversed(stored)}  # for its name and type
        self.army = {unit: row.army for unit, row in self.latest.items()}
        self.has: dict[int, Numbers] = defaultdict(Numbers)
        self.went: dict[int, int] = {}
        self.archived: set[int] = set()
        self.rows: list[Row] = []

        standing = Q(unit__in=self.army, posting__stands=True)
        own = grouped((row for row, stands in stored if stands), lambda row: row.posting)
        moves = _by_posting(_rows(Assignment.objects.filter(standing), "unit", "army"))
        mergers = _by_posting(
            row for *row, stands in merged if stands and {*row[1:]} <= self.army.keys()
        )
        shelvings = _by_posting(
            _rows(Amendment.objects.filter(standing, field="archived"), "unit", "now")
        )
        ever = {row.army for row, _ in stored} | {a for own in moves.values() for _, a in own}
        armies = Army.objects.filter(pk__in=ever).values_list("pk", "name", "domain")
        self.names = {pk: name for pk, name, _ in armies}
        self.domains = {pk: domain for pk, _, domain in armies}
        theirs = Defection.objects.filter(army__in=ever)
        defections = _rows(theirs, "army", "giver", "taker", "posting__stands")
        self.domains |= {army: giver for _, army, giver, *_ in reversed(defections)}
        defected = _by_posting((at, army, taker) for at, army, _, taker, ok in defections if ok)

        for self.posting in sorted({*own, *moves, *mergers, *shelvings, *defected}):
            self.latest |= {row.unit: row for row in own.get(self.posting, ())}
            for unit, archived in shelvings[self.posting]:
                if not archived and unit in self.archived and unit not in self.went:
                    self.archived.remove(unit)
                    self._derive(unit, 1)
            for row in own.get(self.posting, ()):
                if not row.derived:
                    self._count(row.unit, Numbers(row.heads, row.wounded), row.source, False)
            for unit, army in moves[self.posting]:
                self._move(unit, army)
            for unit, into in mergers[self.posting]:
                self._archive(unit)
                self.went[unit] = into
                self._count(into, self.has[unit], unit, True)
            for unit, archived in shelvings[self.posting]:
                if archived:
                    self._archive(unit)
            self.domains |= dict(defected[self.posting])

    def _add(self, unit: int, numbers: Numbers, source: int | None, derived: bool) -> None:
        if any(numbers) or not derived:
            army, then = self.army[unit], self.latest[unit]
            where = army, self.domains[army]
            names = then.name, then.type, self.names[army]
            self.rows.append(Row(self.posting, unit, source, derived, *where, *numbers, *names))

    def _derive(self, unit: int, sign: int, source: int | None = None) -> None:
        self._add(unit, Numbers().plus(self.has[unit], sign), source, True)

    def _count(self, unit: int, numbers: Numbers, source: int | None, derived: bool) -> None:
        self._add(unit, numbers, source, derived)
        self.has[unit] = self.has[unit].plus(numbers)
        if unit in self.archived:
            self._add(unit, Numbers().plus(numbers, -1), None, True)
        if unit in self.went:
            self._count(self.went[unit], numbers, unit, True)

    def _move(self, unit: int, army: int) -> None:
        if unit in self.archived or army == self.army[unit]:
            self.army[unit] = army
            return
        self._derive(unit, -1)
        self.army[unit] = army
        self._derive(unit, 1, unit)

    def _archive(self, unit: int) -> None:
        if unit not in self.archived:
            self._derive(unit, -1)
            self.archived.add(unit)


def _rows(records: QuerySet, *columns: str) -> list[Any]:
    return list(records.order_by("pk").values_list("posting", *columns))


def _by_posting(rows: Iterable[Any]) -> dict[int, list[tuple]]:
    found = defaultdict(list)
    for row in rows:
        found[row[0]].append(tuple(row[1:]))
    return found
