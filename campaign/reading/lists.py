"""Typed lists, line by line: their bullets, titles, notes and totals."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter

from campaign.amounts import whole_in

from .accounting import first_words
from .limits import MAX_FILE_BYTES, MAX_PHRASE
from .numbers import count_in
from .phrases import opening_unit
from .results import Tally
from .shapes import COUNT_LAST, unit_shape
from .surroundings import HEADING, Entry, doubts_among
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
_DASH = re.compile(r"^(\s*+)[-–—] ?")
_COUNTED = re.compile(r"\s*+\d[\d,]*+[x×]? ")
_GAP = re.compile(r"\t|  ")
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
    numbered = _unnumbered(_undashed(lines), tally)
    lines = list(_with_sizes(numbered))
    sized = {number for number, _ in set(lines) - set(numbered)}
    kept: list[tuple[int, int, str]] = []
    for _, section in groupby(_sections(lines), key=itemgetter(0)):
        (top, _, title), *members = section
        if members and _is_total(title, [text for *_, text in members], tally):
            tally.pass_over(top, tidy(title), "the total of the lines under it")
            kept += members
        else:
            kept += [(top, top, title), *members]
    doubts = doubts_among(list(_entries(kept, sized)))
    for _, number, text in kept:
        read_list_line(number, text, tally, doubts.get(number, ""))


def _entries(lines: list[tuple[int, int, str]], sized: set[int]) -> Iterator[Entry]:
    headed = False
    for top, number, text in lines:
        words = _words(text)
        if _why_no_unit(words) or TOTAL.search(words):
            continue
        if not _DIGIT.search(words):
            headed = True
        elif unit := opening_unit(words):
            count = whole_in(unit["count"]) or 0
            yield Entry(number, top, words != tidy(text), unit, count, number in sized, headed)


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
    if why := _why_no_unit(text):
        tally.pass_over(number, line, why)
    else:
        doubt = doubt or (HEADING if text.endswith(":") else "")
        # Only as it was written does the line show its gaps.
        subject = first_words(_words(_GAP.split(_unbulleted(written.strip()[:MAX_PHRASE]))[0]))
        read_units(number, text.removesuffix(":"), tally, doubt, subject or first_words(text))


def _why_no_unit(text: str) -> str:
    if NOTE.match(text) or not text or (text.endswith(":") and not _COUNTED.match(text)):
        return "a title or note"
    if _is_dated(text):
        return "a date"
    return "not a count" if DETAILS.match(text) else "a total" if TOTAL.match(text) else ""


def _undashed(lines: Sequence[tuple[int, str]]) -> Sequence[tuple[int, str]]:
    """A dash is a bullet, and no minus, if every line that begins with a count has one."""
    dashed = sum(bool(_DASH.match(text)) for _, text in lines)
    if dashed < 2 or any(_COUNTED.match(text) for _, text in lines):
        return lines
    return [(number, _DASH.sub(r"\1- ", text)) for number, text in lines]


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


def _sections(lines: Sequence[tuple[int, str]]) -> Iterator[tuple[int, int, str]]:
    """Each line, after the number of the line that it is indented or bulleted under."""
    top, top_depth = 0, (MAX_FILE_BYTES, True)
    for number, text in lines:
        bare = text.lstrip()
        indent = len(text[: -len(bare)].expandtabs()) // 2  # one space is a slip
        depth = indent, bare[:1] in "-*•" and bare[1:2].isspace()
        if depth <= top_depth:
            top, top_depth = number, depth
        yield top, number, text


def _is_dated(text: str) -> bool:
    """A date, perhaps with a time, and no other number that could be a count."""
    return bool(DATE.search(text)) and not _DIGIT.search(DATE.sub("", _TIME.sub("", text)))
