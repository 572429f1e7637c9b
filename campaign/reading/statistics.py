"""Figures that are not counts: armour, hit dice, wages, points and bases."""

import re

from .words import BRACKETS, MEASURES, STATS, pattern

_FIGURE = r"[-+~$£€]?(?:\d|d\d)"
LABELLED = rf"(?<![\w'’-])(?:[a-z]++/)?{STATS}(?: ?[.:=] ?| ?){_FIGURE}"
MEASURED = rf"(?:(?<![\w,.])\d[\d.,/+]*+[k ]?[ -]?{MEASURES}|[$£€]\d)"
_STATISTIC = rf"(?:{LABELLED}|{MEASURED})"
_JOINT = r"(?:[ ,;:=@|.–—-]|\b(?:at|for|with|and|costs?|costing|worth|paid|each|all)\b)"

# "Monthly cost: 250" has a word before the one that tells, and "30 x 5gp" has a number.
_OPENING = pattern(
    rf"(?:an? |each |(?:army|unit|base|(?:dai|week|month|year)ly|total) )?"
    rf"(?:(?:\d[\d,]*+ ?[x×*@] ?)?{_STATISTIC}"
    rf"|{STATS} ?:|{MEASURES} ?[:=] ?\d)"
)
_FOUND = pattern(rf"({BRACKETS})|{_STATISTIC}")
_JOINTS = pattern(rf"{_JOINT}{{1,12}}$")
_ANY = pattern(rf"{BRACKETS}|{LABELLED}[\d.,/+]*+|{MEASURED}")
# These grade the troops, so "fighters level 2" is a type of its own.
_GRADE = pattern(r"(?:level|lvl|tier|rank|mk|mark)\b")
_KIND = pattern(rf"(?<!\d )\b({STATS})(?: ?[.:=] ?| ?){_FIGURE}|\d ?(hd|hp|ac)\b")
_DIGIT = re.compile(r"\d")


def is_statistic(text: str) -> bool:
    """Whether the text opens with one, as "AC 7" and "30 point retinue" do."""
    return bool(_OPENING.match(text))


def kinds(statistics: str) -> set[str]:
    """Which ones are given, such as "ac" and "hd". A price alone does not make a list of them."""
    return {(found[1] or found[2]).lower() for found in _KIND.finditer(statistics)}


def without_statistics(text: str) -> str:
    """The text with nothing in brackets, and no number that is known not to be a count."""
    return _ANY.sub("", text) if _DIGIT.search(text) else text


def cuts(text: str) -> list[tuple[str, str]]:
    """Each way to cut the text into what may be a unit, and the statistics after it."""
    found = []
    for statistic in _FOUND.finditer(text, 1):
        joint = not statistic[1] and _JOINTS.search(text, 0, statistic.start())
        if joint and not (joint[0] == " " and _GRADE.match(statistic[0])):
            found.append((text[: joint.start()], text[statistic.start() :]))
    return found
