"""Cutting a line into phrases, one for each unit, with its statistics set apart."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .items import JOINING_WORD
from .limits import MAX_PHRASE
from .numbers import AMOUNT, SMALL_WORD, count_in
from .results import Tally
from .shapes import ARTICLE, COUNT_FIRST, COUNT_LAST, SIZE_LAST, unit_shape
from .statistics import cuts, is_statistic, kinds
from .words import BRACKETS, DESCRIBING, DESCRIBING_WORD, GROUPS, NUMBER, TOTAL, VAGUE, pattern

# The first group matches what only looks like a gap between two units.
_GAP = pattern(
    rf"({BRACKETS}|\b(?:hundred|thousand) and (?={SMALL_WORD})|(?<=\d),(?=\d++(?![^\W_xk])))"
    rf"|(?:[,;|•]|(?<=[a-z)]{{3}})\.(?= \d| {SMALL_WORD}))[ ,;]*+(?:and |& |plus )?"
    rf"|(?:^| )(?:{JOINING_WORD})(?: |$)"
)
_WITH_ONE = pattern(rf"\b{DESCRIBING} an? ")
_UNITS_OF = pattern(rf"\b{GROUPS} of {AMOUNT}")
_BARE_OF = pattern(rf"^({AMOUNT}|another)(?: more)? of (?={AMOUNT} )")
# "Two 24-man units of pikes" is "Two units of 24 pikes".
_SIZED_GROUP = pattern(rf"(?<= )(\d++)-(?:man|strong|figure|model) ({GROUPS} of )")
_FIGURES = pattern(r"(\d{1,6}) (?:figures?|figs|models?|miniatures?)")
_WORD = pattern(r"[^\W\d_]|\d+(?:st|nd|rd|th)\b")
_BREAK = pattern(rf"({BRACKETS})|: | [-–—=] |\. ")
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")


class Phrase(NamedTuple):
    text: str
    statistics: str = ""  # what follows it, up to the next phrase
    among_statistics: bool = False  # like "2 claws" in "AC 5, 2 claws, ML 8"


def phrases(text: str, tally: Tally) -> Iterator[Phrase]:
    before = ""
    for phrase in _with_statistics(text, tally):
        # The next unit's statistics start over: "8 gnolls, AC 5; 14 kobolds, AC 7".
        said = kinds(before)
        among = bool(said) and not said & kinds(phrase.statistics)
        yield phrase._replace(among_statistics=among and not _UNITS_OF.search(phrase.text))
        before = before if among else phrase.statistics


def opening_unit(text: str) -> re.Match[str] | None:
    """The unit that a line begins with, if it does."""
    first = next(_with_statistics(text[:MAX_PHRASE], Tally({})), None)
    return unit_shape(first.text) if first else None


def _with_statistics(text: str, tally: Tally) -> Iterator[Phrase]:
    held, said_units = Phrase(""), False
    for gap, joined in _joined(text, tally):
        # In "3 units of 15 kobolds, 2 of 8 wolves", "units" is said once for all.
        written = _BARE_OF.sub(_with_units, joined) if said_units else joined
        written = _SIZED_GROUP.sub(r"\2\1 ", written)
        said_units = said_units or bool(_UNITS_OF.search(written, 0, MAX_PHRASE))
        head, statistics = _cut(written)
        if held.statistics and not _starts_unit(head):
            held = held._replace(statistics=(held.statistics + gap + written)[:MAX_PHRASE])
        elif not head and held.text:
            held = held._replace(statistics=statistics)
        else:
            if held.text or held.statistics:
                yield held
            held = Phrase(head, statistics)
    if held.text or held.statistics:
        yield held


def _with_units(match: re.Match[str]) -> str:
    return f"{'1' if match[1].lower() == 'another' else match[1]} units of "


def _cut(phrase: str) -> tuple[str, str]:
    """The phrase as a unit and its statistics, either of which may be missing."""
    if len(phrase) > MAX_PHRASE or not (":" in phrase or _DIGIT.search(phrase)):
        return phrase, ""
    if is_statistic(phrase) and not unit_shape(phrase):
        return "", phrase
    found = cuts(phrase)
    # "Pikemen (36): human warrior 1": whatever is said of a whole unit, short of being another.
    for mark in _BREAK.finditer(phrase):
        head, rest = phrase[: mark.start()], phrase[mark.end() :]
        if not mark[1] and _DIGIT.search(head) and _describes(head, rest):
            found.append((head, rest))
    found.sort(key=lambda cut: len(cut[0]))
    return next((cut for cut in found if unit_shape(cut[0])), (phrase, ""))


def _describes(head: str, rest: str) -> bool:
    unit = unit_shape(head)
    if unit and (figures := _FIGURES.fullmatch(rest)) and unit["count"].isdecimal():
        return int(figures[1]) < int(unit["count"])  # at scale, as in "600 orcs = 30 figures"
    if not unit or not _WORD.match(rest) or COUNT_FIRST.fullmatch(rest):
        return False
    if unit.re is not COUNT_LAST:
        return bool(_DIGIT.search(rest))
    return bool(unit["open"] or unit["mark"]) and not _is_marked(unit_shape(rest))


def _is_marked(unit: re.Match[str] | None) -> bool:
    return bool(unit and unit.re is COUNT_LAST and (unit["open"] or unit["mark"]))


def _starts_unit(head: str) -> bool:
    """Whether a phrase that comes after some statistics could be more than another of them."""
    unit = unit_shape(head) if len(head) <= MAX_PHRASE else None
    if not unit or unit.re is ARTICLE or not unit["count"][:1].isalnum():
        return False
    if re.search(r"\dd\d|^d\d", unit["count"]) or not _LETTER.match(unit["type"]):
        return False
    # "Grit 4" is a statistic by any name, but "Archers (20)" and "Archers: 20" need not be.
    return unit.re is not COUNT_LAST or _is_marked(unit)


def _pieces(text: str, tally: Tally) -> Iterator[tuple[str, str]]:
    """The text cut at each gap, as the gap and what follows it."""
    before, start = "", 0
    for gap in _GAP.finditer(text):
        tally.step()
        if not gap[1]:
            yield before, text[start : gap.start()].strip()
            before, start = gap[0], gap.end()
    yield before, text[start:].strip()


def _joined(text: str, tally: Tally) -> Iterator[tuple[str, str]]:
    """The pieces, joined again where an "and" or a comma did not start a new unit."""
    before = phrase = ""
    for gap, piece in _pieces(text, tally):
        if phrase and len(phrase) + len(piece) <= MAX_PHRASE and _goes_on(phrase, gap, piece):
            phrase += gap + piece
        else:
            if phrase:
                yield before, phrase
            before, phrase = gap, piece
    if phrase:
        yield before, phrase


def _goes_on(phrase: str, gap: str, piece: str) -> bool:
    if not piece or ";" in gap or VAGUE.match(piece) or TOTAL.search(piece):
        return False
    head = _cut(piece)[0]
    if not head:
        return False
    if gap == ", " and (sized := unit_shape(phrase + gap + head)) and sized.re is SIZE_LAST:
        return True
    if count_in(piece) and not ARTICLE.match(piece):
        return not unit_shape(phrase)
    if DESCRIBING_WORD.match(piece):
        return True
    if unit := unit_shape(head):
        if unit.re is ARTICLE:  # "with a spear and a shield"
            return bool(_WITH_ONE.search(phrase))
        # "Sword and buckler men: 40", "Archers, veteran: 20"
        joined = "," not in gap or piece[0].islower()
        return unit.re is COUNT_LAST and joined and not unit_shape(phrase) and bool(_cut(phrase)[0])
    if NUMBER.search(piece):
        return False
    return "," not in gap or not unit_shape(phrase) or bool(DESCRIBING_WORD.search(phrase))
