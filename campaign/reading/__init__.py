"""Reading army rosters from typed lists, pasted cells and files, and writing them as CSV."""

from .alphabets import ALPHABETS, FileText, other_alphabets
from .download import as_written, roster_csv, roster_xlsx
from .files import read_file
from .headings import DOWNLOADED
from .limits import MAX_FILE_BYTES, MAX_ROWS
from .line import Line, in_cells
from .results import PassedOver, Question, Reading, UnreadableFile
from .roster import read_roster

__all__ = [
    "ALPHABETS",
    "DOWNLOADED",
    "MAX_FILE_BYTES",
    "MAX_ROWS",
    "FileText",
    "Line",
    "PassedOver",
    "Question",
    "Reading",
    "UnreadableFile",
    "as_written",
    "in_cells",
    "other_alphabets",
    "read_file",
    "read_roster",
    "roster_csv",
    "roster_xlsx",
]
