"""Turning an uploaded file into text."""

from .limits import MAX_FILE_BYTES
from .results import UnreadableFile
from .text import printable, quoted

_TEXT_FILES = (".csv", ".tsv", ".txt", ".md")
_SAVE_AS = "Save it as CSV UTF-8 (.csv) or an Excel workbook (.xlsx), or paste its contents."


def file_text(filename: str, data: bytes) -> str:
    """An upload as text for `read_roster`. Raises UnreadableFile."""
    name = quoted(printable(filename))
    if not filename.lower().endswith((*_TEXT_FILES, ".xlsx")):
        raise UnreadableFile(f"{name} is not a kind of file that can be read. {_SAVE_AS}")
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableFile(
            f"{name} is over {MAX_FILE_BYTES // 1_000_000} MB. Save only the roster, as CSV."
        )
    # Both are imported late: typed lists need neither, and they are slow to load.
    if filename.lower().endswith(".xlsx"):
        from .workbooks import workbook_text

        return workbook_text(data)
    from charset_normalizer import from_bytes

    # Fantasy names look like noise to the library, so no text is refused for its looks.
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise UnreadableFile(f"{name} does not hold plain text. {_SAVE_AS}")
    return printable(str(match))
