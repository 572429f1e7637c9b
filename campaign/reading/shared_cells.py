"""Tables whose counts share a cell with their types, as in "60 archers"."""

from .cells import Table, TableRow
from .columns import Columns
from .numbers import count_in
from .own_headings import Keeping
from .shapes import COUNT_FIRST
from .statistics import is_statistic, without_statistics
from .words import NUMBER

_MAY_SHARE = ("", "count", "type", "unit")


def columns_of(tables: list[Table], keeping: Keeping | None) -> list[Columns]:
    """Each table's columns, after giving such counts and types one each."""
    found = [Columns(table, keeping) for table in tables]
    # Beside a better table, "3 May" in a title and "2 rounds" in a note are no units.
    ranks = [(bool(columns.headed("count")), bool(columns.headings)) for columns in found]
    best = max(ranks, default=None)
    return [_parted(c) if rank == best else c for c, rank in zip(found, ranks, strict=True)]


def _parted(columns: Columns) -> Columns:
    table = columns.table
    likely = [c for c in columns.headed("count") if c in columns.words]
    if not any(columns.is_sure([column]) for column in columns.counts()):
        likely = [c for c in columns.cells if columns.roles.get(c, "") in _MAY_SHARE]
    shared = [c for c in likely if (cells := columns.cells.get(c)) and _mostly_units(cells)]
    if len(shared) != 1 or table.downloaded or set(columns.headed("type")) - set(shared):
        return columns
    column = shared[0]
    if table.headings:
        headings = _with(table.headings, column, "Count", "Type")
    else:
        names = [c for c in columns.words if c < column][-1:]
        cells = ["Name" if c in names else "" for c in range(column)] + ["Count", "Type"]
        headings = TableRow(table.rows[0].number, cells, cells)
    rows = [_with(row, column, *(_parts(row[column]) or (row[column], ""))) for row in table.rows]
    return Columns(Table(table.separator, headings, rows, table.sheet), columns.keeping)


def _mostly_units(cells: list[str]) -> bool:
    sample = cells[:100]
    return 2 * sum(bool(_parts(cell)) for cell in sample) > len(sample)


def _parts(cell: str) -> tuple[str, str] | None:
    unit = None if count_in(cell) or len(cell) > 200 else COUNT_FIRST.fullmatch(cell)
    if not unit or not cell[0].isdigit() or is_statistic(cell):
        return None
    if NUMBER.search(without_statistics(unit["type"])):
        return None
    return cell[: unit.end("count")], unit["type"]


def _with(row: TableRow, column: int, *parts: str) -> TableRow:
    return (
        TableRow(
            row.number,
            [*row.written[:column], *parts, *row.written[column + 1 :]],
            [*row.cells[:column], *parts, *row.cells[column + 1 :]],
        )
        if column < len(row.cells)
        else row
    )
