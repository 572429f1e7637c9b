"""Typed lists, line by line: their bullets, titles, notes and totals."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter

from .limits import MAX_FILE_BYTES, MAX_PHRASE
from .numbers import count_in
from .results import Tally
from .shapes import COUNT_FIRST, COUNT_LAST, unit_shape
from .text import SHEET, tidy
from .units import read_units
from .words import DATE, DETAILS, NOTE, TOTAL, pattern

_BULLET = re.compile(
    r"(?:[^\w\s(\[#~≈.−–—/-] ?|[-–—]++(?!\d) ?|o |\[[ x]\] |#\d{1,4}[.:)]? "
    r"|\(?(?:\d{1,4}|[a-z]|[ivx]{2,5})\) ?|(?:\d{1,4}|[abd-z]|c(?!\. \d)|[ivx]{2,5})\.(?!\d) ?"
    r"|(?:\d{1,4}:|c\.) (?=\d)){0,4}",
    re.IGNORECASE,
)
_YEAR = re.compile(r"[^\d:=×]+(?<!\bx)[ (]\d{4}\)?")
_TIME = re.compile(r"\b\d\d?(?::\d\d){1,2}\b")
_DIGIT = re.compile(r"\d")
_ROW_NUMBER = re.compile(r"\s*+(\d{1,5})(?: ?[-–—:] | |\t)\s*+(.+)")
_SIZE = pattern(
    r"(?:(?:unit )?size|count|number|no\.?|#|qty|quantity|strength|men|heads|figures|models|troops)"
    r"(?: appearing)? ?[:=] ?(.+)"
)
_NAME_CELL = re.compile(r"(?<=[^\W\d_])\t++(?=\d[\d,.]*+ [^\W\d_])")


def read_list(lines: Sequence[tuple[int, str]], tally: Tally) -> None:
    # "Saltmere, 1204" is a title if it comes first and no other line ends in its count.
    dated = len(lines) > 1 and _YEAR.fullmatch(tidy(lines[0][1][:MAX_PHRASE]))
    if dated and not any(_DIGIT.search(text.rstrip()[-2:]) for _, text in lines[1:]):
        tally.pass_over(lines[0][0], tidy(lines[0][1]), "a title")
        lines = lines[1:]
    lines = list(_with_sizes(_unnumbered(lines, tally)))
    doubts = _unsure_statistics(lines) | _unsure_titles(lines)
    for _, section in groupby(_sections(lines), key=itemgetter(0)):
        (_, top, title), *members = section
        if members and _is_total(title, [text for *_, text in members], tally):
            tally.pass_over(top, tidy(title), "the total of the lines under it")
        else:
            read_list_line(top, title, tally, doubts.get(top, ""))
        for _, number, text in members:
            read_list_line(number, text, tally, doubts.get(number, ""))


def _is_total(title: str, members: list[str], tally: Tally) -> bool:
    """ "Foot (60)" above "- 40 spearmen" and "- 20 archers" is not sixty more."""
    trial = Tally(tally.answers)
    read_list_line(0, title, trial)
    if len(trial.lines) != 1:
        return False
    for text in members:
        read_list_line(0, text, trial)
    own, *under = (line.count for line in trial.lines)
    return len(under) > 1 and own == sum(under)


def read_list_line(number: int, written: str, tally: Tally, doubt: str = "") -> None:
    line = tidy(_NAME_CELL.sub(": ", written)).strip('",; ')
    text = _unbulleted(line)
    if line.startswith(SHEET):
        tally.begin_sheet(line.removeprefix(SHEET))
    if not any(map(str.isalnum, line)):
        return
    if NOTE.match(text) or text.endswith(":") or not text:
        tally.pass_over(number, line, "a title or note")
    elif _is_dated(text):
        tally.pass_over(number, line, "a date")
    elif DETAILS.match(text):
        tally.pass_over(number, line, "not a count")
    elif TOTAL.match(text):
        tally.pass_over(number, line, "a total")
    else:
        read_units(number, text, tally, doubt)


def _unbulleted(line: str) -> str:
    return line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def _words(written: str) -> str:
    return _unbulleted(tidy(written[:MAX_PHRASE]))


def _unnumbered(lines: Sequence[tuple[int, str]], tally: Tally) -> Sequence[tuple[int, str]]:
    """Without the 1, 2, 3 before lines that each have a count of their own."""
    rows = {number: row for number, text in lines if (row := _ROW_NUMBER.fullmatch(text))}
    places = [int(row[1]) for row in rows.values()]
    if 2 not in places or any(b not in (1, a + 1) for a, b in pairwise([0, *places])):
        return lines
    for row in rows.values():
        unit = unit_shape(_words(row[2]))
        # "1 Lord (120)" and "2 Heroes (80)" may well be counts and prices.
        priced = unit and unit.re is COUNT_LAST and unit["open"] and len(places) < 4
        if not unit or priced or not _DIGIT.search(unit["count"]):
            return lines
    for number, row in rows.items():
        tally.pass_over(number, row[1], "a row number")
    return [(number, rows[number][2] if number in rows else text) for number, text in lines]


def _with_sizes(lines: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """ "Number: 40" on a line of its own is the count of the name above it."""
    held: list[tuple[int, str]] = []
    for number, text in lines:
        size = _SIZE.fullmatch(_words(text)) if held and ":" in text else None
        if size and count_in(size[1]) and not _DIGIT.search(name := _words(held[0][1])):
            yield held[0][0], f"{name.strip('#: ')}: {size[1]}"
            held = []
        else:
            yield from held
            held = [(number, text)]
    yield from held


def _unsure_titles(lines: Sequence[tuple[int, str]]) -> dict[int, str]:
    """By line: "Core (450)" above "20 spearmen" may be a section and its points."""
    doubts = {}
    for (number, text), (_, below) in pairwise(lines):
        if text.rstrip("*_ ").endswith((")", "]")):
            unit, under = unit_shape(_words(text)), unit_shape(_words(below))
            bracketed = unit and unit.re is COUNT_LAST and unit["open"]
            if bracketed and under and under.re is COUNT_FIRST:
                doubts[number] = "may be a title"
    return doubts


def _unsure_statistics(lines: Sequence[tuple[int, str]]) -> dict[int, str]:
    """By line: "Grit: 4" under "30 spearmen" may be a statistic, if indented or said of others."""
    labelled, indented, unit_depth = {}, set(), None
    if not any(":" in text for _, text in lines):
        return {}
    for number, text in lines:
        words, depth = _words(text), len(text) - len(text.lstrip())
        unit = unit_shape(words)
        if unit and unit.re is COUNT_FIRST:
            unit_depth = depth
        elif unit and unit.re is COUNT_LAST and (unit["mark"] or "").strip() == ":":
            if unit_depth is not None:
                labelled[number] = unit["type"].lower()
            if _SIZE.fullmatch(words) or (unit_depth is not None and depth > unit_depth):
                indented.add(number)
        elif words.endswith(":"):
            unit_depth = None
    said = Counter(labelled.values())
    repeated = {number for number, label in labelled.items() if said[label] > 1}
    return dict.fromkeys(indented | repeated, "may be about the unit above it")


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
