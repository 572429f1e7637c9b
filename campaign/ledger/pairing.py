"""Entries as a reader thinks of them: heads that leave one place for another are one event."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from campaign.groups import grouped
from campaign.ledger.records import Subject, column_for


class Row(NamedTuple):
    """An entry of a unit, with the names of its time."""

    posting: int
    unit: int
    source: int | None
    derived: bool
    army: int
    domain: int
    heads: int
    wounded: int
    name: str
    type: str
    army_name: str

    def negated(self) -> "Row":
        return self._replace(heads=-self.heads, wounded=-self.wounded)


ROW_COLUMNS = (*Row._fields[:-2], "type__name", "army__name")


class Event(NamedTuple):
    """`counted` is a change in a unit's own numbers, and `to` is then any unit that it is part of.

    `shelved` is such a change to a unit that is counted nowhere in these rows. `derived` is heads
    that go or come with no other end in them. Otherwise heads pass from `row` to `to`, or
    back again where those of `to` are negative.
    """

    kind: Literal["counted", "shelved", "derived", "moved", "parted", "merged"]
    row: Row
    to: Row | None = None

    def touches(self, subject: Subject) -> bool:
        return any(subject.pk == getattr(row, column_for(subject)) for row in self[1:] if row)


def paired(rows: Iterable[Row]) -> Iterator[Event]:
    for own in grouped(rows, lambda row: row.posting).values():
        if any(row.source or row.derived for row in own):
            yield from _of_one_posting(_joined(own))
        else:
            yield from (Event("counted", row) for row in own)


def _joined(rows: list[Row]) -> list[Row]:
    """Earlier releases moved wounded in an entry for each day on which they were due."""
    alike = grouped(enumerate(rows), lambda each: each[1][:5] if each[1].source else each[0])
    return [_total([row for _, row in same]) for same in alike.values()]


def _total(rows: list[Row]) -> Row:
    return rows[0]._replace(heads=sum(r.heads for r in rows), wounded=sum(r.wounded for r in rows))


def _of_one_posting(rows: list[Row]) -> Iterator[Event]:
    by_unit = grouped(rows, lambda row: row.unit)
    origins: dict[Row, Row] = {}  # by the row of their arrival
    for row in (row for row in rows if row.source):
        for other in by_unit.get(row.source or 0, ()):
            if not other.source and other.derived == row.derived and _cancel(other, row):
                origins[row] = other
    # What befalls a unit that was merged earlier only passes through it.
    onward = {
        origin.unit: row
        for row, origin in origins.items()
        if row.derived and row.unit != origin.unit and by_unit[origin.unit][1:]
    }
    spent = {*origins.values(), *onward.values()}

    def end(row: Row) -> Row | None:
        later = onward.get(row.unit)
        return later and (end(later) or later)

    for row in (row for row in rows if row not in spent):
        left = [each for each in by_unit[row.unit] if each not in spent and each not in origins]
        if origin := origins.get(row):
            if row.unit == origin.unit:
                yield Event("moved", origin, row)
            else:
                yield Event("merged" if row.derived else "parted", origin, end(row) or row)
        elif any(each.derived for each in left) and _cancel(*left):
            yield from () if row.derived else [Event("shelved", row)]
        else:
            yield Event("derived", row) if row.derived else Event("counted", row, end(row))


def _cancel(*rows: Row) -> bool:
    return not sum(row.heads for row in rows) and not sum(row.wounded for row in rows)
