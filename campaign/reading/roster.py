"""Reading a roster from text, whatever its shape."""

import re
from collections.abc import Mapping

from .cells import find_tables
from .limits import MAX_FILE_BYTES, MAX_LINES, TOO_LONG
from .lists import read_list
from .own_headings import Keeping
from .results import Reading, Tally, TooMuch
from .tables import read_tables
from .text import printable, quoted

# Spreadsheets save rows of bare separators, and may begin with a line such as "sep=;".
_EMPTY = re.compile(r'[\s,;|]*+|"?sep=.?"?[\s,;]*+', re.IGNORECASE)


def read_roster(
    text: str, answers: Mapping[str, str] | None = None, keeping: Keeping | None = None
) -> Reading:
    """Read a typed list or a table. `answers` are to an earlier reading's questions."""
    tally = Tally(answers or {}, keeping)
    try:
        lines = numbered_lines(text)
        if tables := find_tables(lines):
            read_tables(tables, tally)
        else:
            read_list(lines, tally)
    except TooMuch as refusal:
        return Reading(problems=(str(refusal),), unasked=(str(refusal),))
    if lines and not tally.lines and not tally.problems:
        seen = ", ".join(f"line {p.line}, {quoted(p.text)}" for p in tally.passed_over[:3])
        tally.problems.append(
            f"No units were found{' in ' if seen else ''}{seen}. "
            "Give each a count, as in “40 spearmen”, or use a column headed Count."
        )
    tally.name_armies()
    return tally.reading()


def numbered_lines(text: str) -> list[tuple[int, str]]:
    # A form sends each line break back as two characters.
    if len(text) - text.count("\r\n") > MAX_FILE_BYTES:
        raise TooMuch(TOO_LONG)
    lines = []
    for number, line in enumerate(printable(text).lstrip("\ufeff").split("\n"), 1):
        if line and not _EMPTY.fullmatch(line):
            lines.append((number, line))
            if len(lines) > MAX_LINES:
                raise TooMuch(TOO_LONG)
    return lines
