"""Writing a roster as CSV or a workbook that Excel opens, and that reads back unchanged."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from campaign.amounts import signed_amount
from campaign.display.words import number
from campaign.fields.kinds import Figure, Prose
from campaign.fields.table import UNIT_FIELDS, Field

from .headings import BRIEF, DOWNLOADED
from .line import IN_CELLS, Line
from .secrecy import in_cell
from .stamps import Stamp
from .text import guarded, printable

# A note stays on one line, so that no program on the way can lose its blank lines.
_MARKS = {"\n": "¶", "\t": "⇥", "¶": "\\¶", "⇥": "\\⇥", "\\": "\\\\"}
_MARKING = str.maketrans(_MARKS)
_MEANINGS = {mark: meaning for meaning, mark in _MARKS.items()}
_MARK = re.compile(r"\\[\\¶⇥]|[¶⇥]")
_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_PROSE = ("army_note", *(n for n, field in UNIT_FIELDS.items() if isinstance(field.kind, Prose)))
_WIDE = ("domain", "army", "name", "type", "commander", "location", *_PROSE)


def roster_csv(
    lines: Iterable[Line], headings: Sequence[str] = BRIEF, own: Sequence[str] = ()
) -> bytes:
    return _csv([*headings, *map(_name, own)], _rows(lines, headings, own))


def table_csv(headings: Sequence[str], rows: Iterable[Iterable[tuple[str, object]]]) -> bytes:
    """Of other things than units. Each cell comes with the name of its field."""
    return _csv(map(_name, headings), ([_cell(*each) for each in row] for row in rows))


def _csv(headings: Iterable[str], rows: Iterable[list[Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(headings)
    for row in rows:
        writer.writerow([_number(cell) if type(cell) is Fraction else cell for cell in row])
    # Without a byte-order mark, Excel garbles every letter outside ASCII.
    return text.getvalue().encode("utf-8-sig")


def roster_xlsx(lines: Iterable[Line], headings: Sequence[str], own: Sequence[str] = ()) -> bytes:
    # Imported late, since it is slow to load.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Roster")
    sheet.freeze_panes = "A2"
    for at, heading in enumerate([*headings, *own], 1):
        width = 24 if DOWNLOADED.get(heading) in _WIDE else len(heading) + 4
        sheet.column_dimensions[get_column_letter(at)].width = width

    def stored(value: Any) -> Any:
        if type(value) is Fraction:
            return _number(value) if 10_000 % value.denominator else float(value)
        if isinstance(value, str) and value.startswith("#"):
            cell = WriteOnlyCell(sheet, value)
            cell.data_type = "s"  # or #REF! would be stored as an error
            return cell
        return None if value == "" else value

    sheet.append([*headings, *(stored(_name(heading)) for heading in own)])
    for row in _rows(lines, headings, own):
        sheet.append([stored(value) for value in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_written(text: str) -> str:
    """What is left of a name or a note after a download."""
    return _NOT_IN_XML.sub("", printable(text)).strip()


def as_cell(text: str) -> str:
    return as_written(text).replace("\n", " ")


def own_cell(field: Field, cell: str) -> Fraction | str:
    return text_or_number(cell, isinstance(field.kind, Figure))


def text_or_number(cell: str, numeric: bool) -> Fraction | str:
    """A number is written as one, so that a spreadsheet can add it up."""
    amount = signed_amount(cell) if numeric else None
    return cell if amount is None else amount


def note_in(cell: str) -> str:
    return _MARK.sub(lambda mark: _MEANINGS[mark[0]], cell)


def _rows(
    lines: Iterable[Line], headings: Sequence[str], own: Sequence[str]
) -> Iterator[list[Any]]:
    fields = [DOWNLOADED[heading] for heading in headings]
    for line in lines:
        blank = () if line.type else ("count", "wounded", *IN_CELLS)
        cells = [None if field in blank else _cell(field, line[field]) for field in fields]
        yield cells + [_cell("", line.own.get(heading)) for heading in own]


def _cell(field: str, value: object) -> object:
    if isinstance(value, Stamp):
        return str(value)
    if isinstance(value, bool | tuple):
        return _name(in_cell(value))
    if isinstance(value, str) and value:
        if field in _PROSE:
            return guarded(as_written(value).translate(_MARKING))
        return _name(value)
    return value


@lru_cache(maxsize=1024)
def _name(name: str) -> str:
    return guarded(as_cell(name))


@lru_cache(maxsize=1024)
def _number(amount: Fraction) -> str:
    if amount < 0:
        return f"-{_number(-amount)}"
    text = number(amount).replace(",", "")
    # Excel takes 1/3 for a date, and 0 1/3 for a third.
    return f"0 {text}" if "/" in text and " " not in text else text
