"""Numbers that may be no count because of the lines around them: headings, and ratings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .accounting import sounds_like_troops
from .shapes import COUNT_LAST, manner
from .words import pattern

HEADING = "may be a heading"
DETAIL = "may be about the unit above it"

_FORMATION = pattern(
    r"(?<![\w-])(?:wing|flank|cent(?:re|er)|(?:van|rear)(?:guard)?|reserve|brigade|division|corps|army|host"
    r"|garrison|force|command|contingent|core|special|rare|character|allie|unit|arm)s?(?: of\b|$)"
)


class Entry(NamedTuple):
    """A line that reads as a unit."""

    number: int
    top: int  # the line that it is indented or bulleted under, or itself
    bulleted: bool
    unit: re.Match[str]
    heads: int
    sized: bool  # its count was on a line of its own, as in a block of statistics
    headed: bool  # it follows a name with no count

    @property
    def counts_last(self) -> bool:
        return self.unit.re is COUNT_LAST

    @property
    def bracketed(self) -> bool:
        return self.counts_last and bool(self.unit["open"])

    @property
    def may_be_a_rating(self) -> bool:
        plain = self.sized or manner(self.unit) == "x" or self.unit["type"][0].isdigit()
        troops = self.heads == 1 or sounds_like_troops(self.unit["type"])
        return self.counts_last and not (plain or troops)


def doubts_among(entries: Sequence[Entry]) -> dict[int, str]:
    """By line, why it may not be a unit."""
    return dict([*_ratings(entries), *_nested(entries), *_headings(entries)])


def _ratings(entries: Sequence[Entry]) -> Iterator[tuple[int, str]]:
    """ "Grit: 4", if it is said again, or no unit above it is written that way."""
    said = Counter(each.unit["type"].lower() for each in entries if each.may_be_a_rating)
    above = None
    for each in entries:
        if each.may_be_a_rating:
            unlike = above and (above.sized or manner(above.unit) != manner(each.unit))
            if unlike or said[each.unit["type"].lower()] > 1 or (each.headed and not above):
                yield each.number, DETAIL
        else:
            above = each


def _nested(entries: Sequence[Entry]) -> Iterator[tuple[int, str]]:
    """Where one unit is under another, one of them is probably something else."""
    tops = {each.number: each for each in entries}
    for each in entries:
        if each.top == each.number or not (top := tops.get(each.top)):
            continue
        if each.may_be_a_rating and each.heads <= top.heads:
            yield each.number, DETAIL
        elif top.counts_last:
            yield top.number, HEADING
            if each.heads <= top.heads:
                yield each.number, DETAIL
        elif each.bulleted or each.counts_last:  # spaces may only line up the counts
            yield each.number, DETAIL


def _headings(entries: Sequence[Entry]) -> Iterator[tuple[int, str]]:
    """ "Core (450)" above "20 spearmen", and "Left wing: 120" above "Pikes: 80"."""
    for each, below in pairwise(entries):
        formation = _FORMATION.search(each.unit["type"]) and not _FORMATION.search(
            below.unit["type"]
        )
        apart = each.bracketed and not below.bracketed and not below.may_be_a_rating
        if each.counts_last and (formation or apart):
            yield each.number, HEADING
