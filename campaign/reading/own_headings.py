"""The headings of a campaign's own columns. A download's also say what each column is."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

_MARKED = re.compile(
    r"(.+) \[(type|unit|army|domain|place)(?:, (words)|, total per (unit|head))?\]"
)


class OwnHeading(NamedTuple):
    """Such as “Loyalty”, or “Rating [type, total per head]”."""

    name: str
    part: str = ""  # whose cells are under it, if it says
    words: bool = False
    total: str = ""

    def __str__(self) -> str:
        holds = ", words" if self.words else self.total and f", total per {self.total}"
        return f"{self.name} [{self.part}{holds}]" if self.part else self.name


@lru_cache(maxsize=1024)
def own_heading(text: str) -> OwnHeading:
    if marked := _MARKED.fullmatch(text):
        return OwnHeading(marked[1], marked[2], bool(marked[3]), marked[4] or "")
    return OwnHeading(text)


class Keeping(NamedTuple):
    """An import keeps the columns that the reader does not know, and these that it would."""

    names: Collection[str] = ()  # of the campaign's own, folded
    put_away: Collection[str] = ()  # fields that its rules do not read
