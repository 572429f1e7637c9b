"""Typed lists, line by line: their bullets, titles, notes and totals."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from .limits import MAX_FILE_BYTES, MAX_PHRASE
from .phrases import read_phrases
from .results import Tally
from .text import tidy
from .words import DATE, NOTE, TOTAL

_BULLET = re.compile(
    r"(?:[^\w\s(\[#~≈.−–—/-] ?|[-–—]++(?!\d) ?|o |\[[ x]\] |#\d{1,4}[.:)]? "
    r"|\(?(?:\d{1,4}|[a-z]|[ivx]{2,5})\) ?|(?:\d{1,4}|[abd-z]|c(?!\. \d)|[ivx]{2,5})\.(?!\d) ?"
    r"|(?:\d{1,4}:|c\.) (?=\d)){0,4}",
    re.IGNORECASE,
)
_YEAR = re.compile(r"[^\d:=×]+(?<!\bx)[ (]\d{4}\)?")
_TIME = re.compile(r"\b\d\d?(?::\d\d){1,2}\b")
_DIGIT = re.compile(r"\d")


def read_list(lines: Sequence[tuple[int, str]], tally: Tally) -> None:
    # "Saltmere, 1204" is a title if it comes first and no other line ends in its count.
    dated = len(lines) > 1 and _YEAR.fullmatch(tidy(lines[0][1][:MAX_PHRASE]))
    if dated and not any(_DIGIT.search(text.rstrip()[-2:]) for _, text in lines[1:]):
        tally.pass_over(lines[0][0], tidy(lines[0][1]), "a title")
        lines = lines[1:]
    for _, section in groupby(_sections(lines), key=itemgetter(0)):
        (_, top, title), *members = section
        first = len(tally.lines)
        read_list_line(top, title, tally)
        own = [line.count for line in tally.lines[first:]]
        for _, number, text in members:
            read_list_line(number, text, tally)
        # "Foot (60)" above "- 40 spearmen" and "- 20 archers" is not sixty more.
        under = [line.count for line in tally.lines[first + len(own) :]]
        if len(under) > 1 and own == [sum(under)]:
            del tally.lines[first]
            tally.pass_over(top, tidy(title), "the total of the lines under it")


def read_list_line(number: int, written: str, tally: Tally) -> None:
    line = tidy(written).strip('",; ')
    text = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    if not any(map(str.isalnum, line)):
        return
    if NOTE.match(text) or text.endswith(":") or not text:
        tally.pass_over(number, line, "a title or note")
    elif _is_dated(text):
        tally.pass_over(number, line, "a date")
    elif TOTAL.match(text):
        tally.pass_over(number, line, "a total")
    else:
        read_phrases(number, text, tally)


def _sections(lines: Sequence[tuple[int, str]]) -> Iterator[tuple[int, int, str]]:
    """Each line, after the number of the line that it is indented or bulleted under."""
    top, top_depth = 0, (MAX_FILE_BYTES, True)
    for number, text in lines:
        bare = text.lstrip()
        depth = len(text) - len(bare), bare[:2] in ("- ", "* ", "• ")
        if depth <= top_depth:
            top, top_depth = number, depth
        yield top, number, text


def _is_dated(text: str) -> bool:
    """A date, perhaps with a time, and no other number that could be a count."""
    return bool(DATE.search(text)) and not _DIGIT.search(DATE.sub("", _TIME.sub("", text)))
