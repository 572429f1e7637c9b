"""A download's stamp, which says how far the campaign had got when it was made."""

import re
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

# Letters alone, since a spreadsheet counts on from a cell that ends in a digit.
_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstw")
_STAMP = re.compile("([a-z]{10})-([a-z]{5})([a-z]{5})")


class Stamp(NamedTuple):
    """Notes are edited without a posting, so the ledger cannot say what they were."""

    posting: str
    note: str
    army_note: str

    def __str__(self) -> str:
        return f"{self.posting}-{self.note}{self.army_note}"


def stamp_in(cell: str) -> Stamp | None:
    found = _STAMP.fullmatch(cell)
    return Stamp(*found.groups()) if found else None


def posting_mark(key: str) -> str:
    return _mark(key, 10)


@lru_cache(maxsize=256)
def note_mark(note: str) -> str:
    return _mark(note, 5)


def _mark(text: str, letters: int) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:letters].translate(_LETTERS)
