"""Turning an Excel workbook into tab-separated text."""

import csv
import io
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from campaign.amounts import EITHER_WAY

from .headings import role
from .limits import (
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_LINES,
    MAX_UNPACKED_BYTES,
    TOO_LONG,
    TOO_WIDE,
)
from .numbers import count_in
from .results import UnreadableFile
from .text import SHEET, printable

# The cells that hold something, by row and column, so that a far-out cell costs no more than any.
Sheet = dict[int, dict[int, str]]

# Empty cells count too: openpyxl steps over every one on its way to the next.
_MAX_STEPS = 5_000_000
# A short gap is kept, so that line numbers are the sheet's row numbers.
_MAX_GAP = 20
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""")
# Strict Open XML differs from the usual kind, for reading cells, only in these names.
_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL_NAMES = {
    b"spreadsheetml/main": b"spreadsheetml/2006/main",
    b"officeDocument/relationships": b"officeDocument/2006/relationships",
}
_TOO_LARGE = "This workbook is too large. Copy the roster to a new one, or save it as CSV."

# openpyxl warns of each feature that it would lose on saving, and nothing is saved here.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def workbook_text(data: bytes) -> str:
    """Every sheet that holds anything, each under its name if there are several."""
    try:
        sheets = _sheets(data)
    except UnreadableFile:
        raise
    except Exception as error:  # A damaged workbook can raise almost anything.
        raise UnreadableFile(
            "This workbook is damaged, has a password or is not an .xlsx file. "
            "Save it again as an Excel workbook (.xlsx) or as CSV."
        ) from error
    text = io.StringIO()
    for title, sheet in sheets:
        if len(sheets) > 1:
            text.write(f"{SHEET}{title}\n")
        _write(sheet, text)
    if text.tell() > MAX_FILE_BYTES:
        raise UnreadableFile(_TOO_LARGE)
    return text.getvalue()


def _sheets(data: bytes) -> list[tuple[str, Sheet]]:
    sheets = []
    steps = rows = characters = 0
    book: Any = load_workbook(_opened(data), read_only=True, data_only=True, keep_links=False)
    with closing(book):
        for worksheet in book.worksheets:
            # The size that a sheet states can be too small, which loses rows, or vast.
            worksheet.reset_dimensions()
            sheet: Sheet = {}
            for number, values in enumerate(worksheet.iter_rows(values_only=True), 1):
                steps += 1 + len(values)
                if values and (cells := _cells(values)):
                    sheet[number] = cells
                    rows += 1
                    characters += sum(map(len, cells.values()))
                if rows > MAX_LINES:
                    raise UnreadableFile(TOO_LONG)
                if steps > _MAX_STEPS or characters > MAX_FILE_BYTES:
                    raise UnreadableFile(_TOO_LARGE)
            # Read-only sheets do not tell of their merged cells, and the other kind fills in each.
            with worksheet._get_source() as source:
                merged = _MERGED.findall(source.read())
            for row, column, text in _spanned(sheet, merged):
                sheet[row].setdefault(column, text)
                characters += len(text)
                if characters > MAX_FILE_BYTES:
                    raise UnreadableFile(_TOO_LARGE)
            if sheet:
                sheets.append((" ".join(_text(worksheet.title).split()), sheet))
    return sheets


def _opened(data: bytes) -> io.BytesIO:
    """The workbook in the usual Open XML, once it is known not to unpack to too much."""
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UnreadableFile(_TOO_LARGE)
        if _STRICT not in archive.read("_rels/.rels"):
            return io.BytesIO(data)
        usual = io.BytesIO()
        with ZipFile(usual, "w") as copy:
            for name in set(archive.namelist()):
                part = archive.read(name)
                for old, new in _USUAL_NAMES.items():
                    part = part.replace(_STRICT + old, b"http://schemas.openxmlformats.org/" + new)
                copy.writestr(name, part)
    return usual


def _spanned(sheet: Sheet, merged: list[bytes]) -> Iterator[tuple[int, int, str]]:
    """A merged cell's text, for each row below it that it spans and that holds anything else.

    It never spreads sideways, so a title stays one cell. A count is not repeated either.
    """
    if len(merged) > 5 * MAX_LINES:
        raise UnreadableFile(_TOO_LARGE)
    rows = list(sheet)
    details = {
        column
        for row in (rows[:_MAX_GAP] if merged else ())
        for column, text in sheet[row].items()
        if role(text) not in ("", "count")
    }
    for span in merged:
        left, top, _, bottom = (edge or 0 for edge in range_boundaries(span.decode()))
        text = sheet.get(top, {}).get(left - 1)
        if text and (left - 1 in details or not count_in(text)):
            for at in range(bisect_right(rows, top), bisect_right(rows, bottom)):
                yield rows[at], left - 1, text


def _cells(values: tuple[object, ...]) -> dict[int, str]:
    return {at: text for at, v in enumerate(values) if v is not None and (text := _text(v))}


def _text(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.12g}"
        # A fourth decimal place keeps 1.125 from being read as a thousand and more.
        return text + "0" if EITHER_WAY.fullmatch(text) else text
    # Excel writes a carriage return as _x000D_, and openpyxl leaves it so.
    return printable(str(value).replace("_x000D_", "\r")).replace("\t", " ").strip()


def _write(sheet: Sheet, text: io.StringIO) -> None:
    columns = sorted({column for cells in sheet.values() for column in cells})
    if len(columns) > MAX_COLUMNS:
        raise UnreadableFile(TOO_WIDE)
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    last = 0
    for number, cells in sheet.items():
        text.write("\n" * min(number - last - 1, _MAX_GAP))
        writer.writerow(cells.get(column, "") for column in columns)
        last = number
