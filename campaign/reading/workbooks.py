"""Turning an Excel workbook into tab-separated text."""

import csv
import io
import warnings
from contextlib import closing
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from .limits import (
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_LINES,
    MAX_UNPACKED_BYTES,
    TOO_LONG,
    TOO_WIDE,
)
from .numbers import EITHER_WAY
from .results import UnreadableFile
from .text import SHEET, printable

# The cells that hold something, by row and column, so that a far-out cell costs no more than any.
Sheet = dict[int, dict[int, str]]

# Empty cells count too: openpyxl steps over every one on its way to the next.
_MAX_STEPS = 5_000_000
# A short gap is kept, so that line numbers are the sheet's row numbers.
_MAX_GAP = 20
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
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UnreadableFile(_TOO_LARGE)
    sheets = []
    steps = rows = characters = 0
    book: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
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
            if sheet:
                sheets.append((_text(worksheet.title), sheet))
    return sheets


def _cells(values: tuple[object, ...]) -> dict[int, str]:
    return {at: text for at, v in enumerate(values) if v is not None and (text := _text(v))}


def _text(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.12g}"
        # A fourth decimal place keeps 1.125 from being read as a thousand and more.
        return text + "0" if EITHER_WAY.fullmatch(text) else text
    return printable(str(value)).replace("\n", " ").replace("\t", " ").strip()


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
