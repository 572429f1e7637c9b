"""Reading army rosters from typed lists, pasted cells and files, and writing them as CSV."""

from .download import roster_csv
from .files import file_text
from .limits import MAX_FILE_BYTES, MAX_ROWS
from .line import Line
from .results import PassedOver, Question, Reading, UnreadableFile
from .roster import read_roster

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_ROWS",
    "Line",
    "PassedOver",
    "Question",
    "Reading",
    "UnreadableFile",
    "file_text",
    "read_roster",
    "roster_csv",
]
