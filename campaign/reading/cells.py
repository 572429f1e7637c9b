"""Cutting text into rows and cells, and telling tables from typed lists."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from .headings import ALWAYS, BRIEF, DOWNLOADED, likeness
from .limits import MAX_COLUMNS, MAX_PHRASE, TOO_WIDE
from .numbers import count_in
from .own_headings import own_heading
from .results import TooMuch
from .secrecy import chosen_in
from .text import SHEET, spaced, tidy

Lines = Sequence[tuple[int, str]]

_ALIGNED = "  "
_MAX_ALIGNED = 15
SEPARATORS = ("\t", "|", ";", ",", _ALIGNED)
# The separator is chosen on the first lines alone, to keep a long roster quick.
_SAMPLE = 60
_PIPE = re.compile(r"(?<!\\)\|")
_SPACED_CELL = re.compile(r"\S++(?: \S++)*+")
_WHOLE_UNIT = re.compile(r"^\W*+\d[\d.,]*+[xk×]?[ ;]|[:=×] ?\d+$|\bx ?\d+$")
_RUN_ON = re.compile(r"\d++(?:;| and )")
_TIGHT_COMMA = re.compile(r",(?! )")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


@dataclass(frozen=True)
class TableRow:
    number: int
    written: Sequence[str]
    cells: Sequence[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return ", ".join(self.filled)


@dataclass
class Table:
    separator: str
    headings: TableRow | None = None
    rows: list[TableRow] = field(default_factory=list)
    sheet: str = ""

    @cached_property
    def downloaded(self) -> bool:
        """Even with its columns moved, or some taken out."""
        cells = self.headings.cells if self.headings else ()
        plain = {cell for cell in cells if not own_heading(cell).part}
        return (
            tuple(cells[: len(BRIEF)]) == BRIEF
            or {"Unit id", "Army hidden"} <= {*cells}
            or ({"Unit id", "Type", "Count"} <= {*cells} and plain <= {"", *DOWNLOADED})
        )

    def with_one_each(self) -> "Table":
        """With a first column that counts every row as one."""

        def led_by(cell: str, row: TableRow) -> TableRow:
            return TableRow(row.number, [cell, *row.written], [cell, *row.cells])

        headings = self.headings and led_by("Count", self.headings)
        return replace(self, headings=headings, rows=[led_by("1", row) for row in self.rows])

    def is_exact(self, row: TableRow) -> bool:
        """A row that a download wrote is a unit, to the letter, whatever it is called."""
        if not (self.downloaded and self.headings):
            return False
        cells = dict(zip(self.headings.cells, row.cells, strict=False))
        said = cells.get("Hidden", ""), cells.get("Army hidden", "")
        return any(each in ("yes", "no") or chosen_in(each) for each in said)


def find_tables(lines: Lines) -> list[Table]:
    """The tables in these numbered lines, or none if they are a typed list."""
    # A download's names may hold anything, even what looks like headings between semicolons.
    downloaded = [each for each in ",\t" if lines and lines[0][1].startswith(each.join(ALWAYS))]
    separators = downloaded or SEPARATORS
    scores = {separator: _score(lines, separator) for separator in separators}
    separator = max(scores, key=scores.__getitem__)
    if not any(scores[separator]):
        return []
    sheets: list[list[TableRow]] = [[]]
    for row in cut_rows(lines, separator):
        if row[0].startswith(SHEET) and len(row.filled) == 1:
            sheets.append([])
        if any(row.cells[MAX_COLUMNS:]):
            raise TooMuch(TOO_WIDE)
        sheets[-1].append(row)
    tables = (table for rows in sheets for table in _tables(rows, separator))
    return [table for table in tables if table.rows or table.headings]


def _tables(rows: list[TableRow], separator: str) -> Iterator[Table]:
    """The rows cut at each row of headings."""
    likenesses = [likeness(row.cells) for row in rows]
    # A row with one known word heads a table only at the top, and for want of a better one.
    doubtful = None
    if max(likenesses, default=0) == 1:
        top = next((at for at, row in enumerate(rows) if _is_unit(row)), len(rows))
        doubtful = max((at for at in range(top) if likenesses[at]), default=None)
    sheet = rows[0][0].removeprefix(SHEET) if rows and rows[0][0].startswith(SHEET) else ""
    table = Table(separator, sheet=sheet)
    for at, row in enumerate(rows):
        if (likenesses[at] > 1 or at == doubtful) and not table.is_exact(row):
            yield table
            table = Table(separator, row, sheet=sheet)
        else:
            table.rows.append(row)
    yield table


def _score(lines: Lines, separator: str) -> tuple[int, int]:
    """How well the separator gives headings, then how many rows it gives a count of their own."""
    if not any(separator in text for _, text in lines):
        return 0, 0
    # Commas also stand inside numbers, and the "1" of "1,200 foot" is no cell.
    sample = [(n, _THOUSANDS.sub("", text[: 10 * MAX_PHRASE])) for n, text in lines[:_SAMPLE]]
    rows = list(cut_rows(sample, separator))
    headed = max((likeness(row.cells) for row in rows), default=0)
    counted = sum(map(_is_unit, rows))
    if headed == 3 or (headed and counted):
        return headed, counted
    with_digits = sum(any(map(str.isdigit, row.text)) for row in rows)
    # Typed lists use the other separators too, so those must be the rule and not the exception.
    sure = separator in "\t|" or (separator != _ALIGNED and 2 * counted >= with_digits)
    return 0, counted if sure else 0


def _is_unit(row: TableRow) -> bool:
    filled = row.filled[:MAX_COLUMNS]
    words = [cell for cell in filled if not count_in(cell)]
    if not 0 < len(words) < len(filled) or any(map(_RUN_ON.match, words)):
        return False
    return not _WHOLE_UNIT.search(words[0][:MAX_PHRASE])


def cut_rows(lines: Lines, separator: str) -> Iterator[TableRow]:
    if separator == _ALIGNED:
        cut = list(_aligned(lines))
    elif separator == "|":
        cut = [(number, _piped(text)) for number, text in lines]
    elif separator == ",":
        cut = _separated(list(_typed_lines(lines)), separator)
    else:
        cut = _separated(lines, separator)
    # In a spreadsheet's cell, * and _ are part of a name.
    seen = tidy if separator in ("|", _ALIGNED) else spaced
    for number, written in cut:
        if any(map(str.isalnum, "".join(written))):
            yield TableRow(number, written, [cell and seen(cell) for cell in written])


def _typed_lines(lines: Lines) -> Iterator[tuple[int, str]]:
    within_quotes = False
    for number, text in lines:
        yield number, text if within_quotes else _typed(text)
        within_quotes ^= text.count('"') % 2 == 1


def _typed(text: str) -> str:
    """In "Spearmen, 1,200" the space shows which comma parts the cells."""
    joined = _THOUSANDS.sub("", text) if ", " in text and '"' not in text else text
    return text if _TIGHT_COMMA.search(joined) else joined


def _separated(lines: Lines, separator: str) -> list[tuple[int, list[str]]]:
    # Empty lines are put back, since they may be inside a cell.
    following = [number for number, _ in lines[1:]] + [0]
    texts = (
        text + "\n" * max(after - number, 1)
        for (number, text), after in zip(lines, following, strict=False)
    )
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    cut, start = [], 0
    try:
        for written in reader:
            cut.append((lines[start][0], written))
            start = reader.line_num
    except csv.Error:
        # A stray quotation mark must not swallow the rows after it.
        cut += [(number, _alone(text, separator)) for number, text in lines[start:]]
    return cut


def _alone(text: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return [cell.strip('"') if cell.count('"') == 1 else cell for cell in text.split(separator)]


def _piped(text: str) -> list[str]:
    cells = _PIPE.split(text.strip().removeprefix("|"))
    return [cell.replace("\\|", "|").strip().strip('"') for cell in cells]


def _aligned(lines: Lines) -> Iterator[tuple[int, list[str]]]:
    """Columns lined up with spaces. Only its place on the line shows that a cell is empty."""
    headings: list[re.Match[str]] = []
    for number, text in lines:
        found = list(_SPACED_CELL.finditer(text))
        cells = [cell[0] for cell in found]
        if len(cells) <= _MAX_ALIGNED and likeness(cells):
            headings = found
        elif len(cells) < len(headings):
            cells = [""] * len(headings)
            for cell in found:
                gaps = [max(h.start() - cell.end(), cell.start() - h.end()) for h in headings]
                cells[gaps.index(min(gaps))] += " " + cell[0]
        yield number, cells
