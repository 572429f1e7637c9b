"""Turning an uploaded file into text."""

from .alphabets import FileText, decoded
from .limits import MAX_FILE_BYTES
from .results import UnreadableFile
from .text import printable, quoted

_TEXT_FILES = (".csv", ".tsv", ".txt", ".md")
_SAVE_AS = "Save it as CSV UTF-8 (.csv) or an Excel workbook (.xlsx), or paste its contents."


def read_file(filename: str, data: bytes) -> FileText:
    """An upload as text for `read_roster`, and its alphabet. Raises UnreadableFile."""
    name = quoted(printable(filename))
    if not filename.lower().endswith((*_TEXT_FILES, ".xlsx")):
        raise UnreadableFile(f"{name} is not a kind of file that can be read. {_SAVE_AS}")
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableFile(
            f"{name} is over {MAX_FILE_BYTES // 1_000_000} MB. Save only the roster, as CSV."
        )
    if not data:
        read: FileText | None = FileText("")
    elif filename.lower().endswith(".xlsx"):
        from .workbooks import workbook_text  # slow to load, and typed lists do not need it

        read = FileText(workbook_text(data))
    else:
        read = decoded(data)
    if read is None:
        raise UnreadableFile(f"{name} does not hold plain text. {_SAVE_AS}")
    if not read.text.strip('\ufeff \t\n,;"'):
        raise UnreadableFile(
            f"{name} is empty. Save the roster in it, as CSV or .xlsx, and try again."
        )
    return read
