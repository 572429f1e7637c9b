"""A campaign's battles, by game session."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from math import inf
from typing import NamedTuple

from battles.chronicle.recaps import title_of
from battles.reports.build import Headline, headline
from battles.visible.battles import VisibleBattle


class Chapter(NamedTuple):
    number: int | None  # of its game session
    title: str
    has_recap: bool
    battles: list[Headline]


def chapters(
    battles: Iterable[VisibleBattle], recaps: Mapping[int, str], above: int | None, last: bool
) -> list[Chapter]:
    """Latest first, for one page of battles. `recaps` has the titles of those that are shared.

    A session with no battle goes before the next older one that has any. `above` is the session
    in which the page before this one ended.
    """
    fought = [
        (number, list(map(headline, own)))
        for number, own in groupby(battles, lambda battle: battle.session_number)
    ]
    numbers = {number or 0 for number, _ in fought}
    low, high = (0 if last else min(numbers)), (inf if above is None else above)
    for quiet in sorted(n for n in recaps.keys() - numbers if low <= n < high):
        older = (n for n, (number, _) in enumerate(fought) if (number or 0) < quiet)
        fought.insert(next(older, len(fought)), (quiet, []))
    return [
        Chapter(None, "Before the first session", False, own)
        if number is None
        else Chapter(number, title_of(number, recaps.get(number, "")), number in recaps, own)
        for number, own in fought
    ]
