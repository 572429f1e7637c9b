"""Writing a roster as CSV that Excel opens, and that reads back unchanged."""

import csv
import io
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from campaign.display.words import number

from .headings import DOWNLOADED
from .line import Line
from .text import guarded, printable


def roster_csv(lines: Iterable[Line]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(DOWNLOADED)
    for line in lines:
        names = map(_name, (line.domain, line.army, line.name, line.type))
        numbers = line.count, line.wounded, _number(line.value), _number(line.worth)
        writer.writerow([*names, *numbers, "yes" if line.hidden else "no"])
    # Without a byte-order mark, Excel garbles every letter outside ASCII.
    return text.getvalue().encode("utf-8-sig")


@lru_cache(maxsize=1024)
def _name(name: str) -> str:
    return guarded(printable(name).replace("\n", " ").strip())


@lru_cache(maxsize=1024)
def _number(amount: Fraction | None) -> str:
    text = "" if amount is None else number(amount).replace(",", "")
    # Excel takes 1/3 for a date, and 0 1/3 for a third.
    return f"0 {text}" if "/" in text and " " not in text else text
