"""A calendar is only a way to write days, which are stored as whole numbers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import MAXYEAR, MINYEAR, date
from functools import lru_cache
from typing import NamedTuple

from django.core.exceptions import ValidationError

FIRST_DAY = 1
MAX_DAY = 10**8
KINDS = {"plain": "Plain, as in Day 37", "gregorian": "Gregorian", "own": "Your own months"}
MAX_MONTHS_TEXT = 8000
PLAIN_MONTH = 30
_FESTIVAL = 7  # a "month" shorter than this has no payday
_GREGORIAN = "January February March April May June July August September October November December"
_MONTH = re.compile(
    r"(?:[-*•] |[0-9]{1,3}[.)] )?(?P<name>.*?\S)[ :=(\-–—]+(?P<days>[0-9]{1,4})(?: days?)?\)?[.…]*",
    re.IGNORECASE,
)
_NUMBER = r"(-?[0-9]{1,9})(?:st|nd|rd|th)?"
_BEFORE_MONTH = re.compile(rf"(?:the )?(?:{_NUMBER} (?:of )?)?")
_AFTER_MONTH = re.compile(rf"(?: {_NUMBER})?(?: {_NUMBER})?")


class Month(NamedTuple):
    name: str
    days: int


@lru_cache(maxsize=64)
def read_months(text: str) -> tuple[Month, ...]:
    months = []
    for item in filter(None, (" ".join(each.split()) for each in re.split(r"[,;\n]", text))):
        match = _MONTH.fullmatch(item) if len(item) <= 60 else None
        if not match or not 1 <= int(match["days"]) <= 1000:
            raise ValidationError(
                f"Give “{item[:60]}” a name and from 1 to 1,000 days, as in “Thaw 30”."
            )
        months.append(Month(match["name"], int(match["days"])))
    if len(months) > 100 or len({month.name.casefold() for month in months}) < len(months):
        raise ValidationError("List at most 100 months, each with a name of its own.")
    return tuple(months)


def _words(text: str) -> str:
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", text)
    return " ".join(text.replace(",", " ").split()).casefold()


def _month_and_numbers(words: str, names: list[str]) -> tuple[int, list[int]]:
    """A name may have numbers in it, and may be cut short as long as it fits only one month."""
    spellings = sorted(enumerate(names), key=lambda each: -len(each[1]))
    if short := re.search(r"(?<!\S)(?!(?:the|of) )[^\W\d]\D*?(?= -?[0-9]|$)", words):
        fits = [n for n, name in enumerate(names) if name.startswith(short[0])]
        spellings += [(fits[0], short[0])] if len(fits) == 1 else []
    for index, name in spellings:
        start, found, end = words.rpartition(name)
        before, after = _BEFORE_MONTH.fullmatch(start), _AFTER_MONTH.fullmatch(end)
        if found and before and after:
            return index, [int(n) for n in before.groups() + after.groups() if n]
    raise ValueError


class Calendar(NamedTuple):
    kind: str = "plain"
    months: tuple[Month, ...] = ()
    era: str = ""
    offset: int = 0

    def _parts(self, day: int) -> tuple[int, Month, int] | None:
        """The day of the month, the month and the year, if the calendar has them."""
        count = day + self.offset
        if self.kind == "gregorian" and 1 <= count <= date.max.toordinal():
            when = date.fromordinal(count)
            return when.day, Month(_GREGORIAN.split()[when.month - 1], 31), when.year
        if self.kind == "own" and self.months:
            year, left = divmod(count, sum(month.days for month in self.months))
            for month in self.months:
                if left < month.days:
                    return left + 1, month, year
                left -= month.days
        return None

    def year(self, day: int) -> int | None:
        parts = self._parts(day)
        return parts[2] if parts else None

    def new_year(self, year: int) -> int:
        """The first day of that year, or of the nearest that the calendar has."""
        if self.kind == "gregorian":
            return date(min(max(year, MINYEAR), MAXYEAR), 1, 1).toordinal() - self.offset
        if self.kind == "own":
            return year * sum(month.days for month in self.months) - self.offset
        return FIRST_DAY

    def write(self, day: int | None, near: int | None = None) -> str:
        """With no year, if it is in the same one as the day `near`."""
        if day is None:
            return ""
        parts = self._parts(day)
        if parts is None:
            return f"Day {day + self.offset:,}"
        number, month, year = parts
        text = month.name if month.days == 1 else f"{number} {month.name}"
        if near is not None and (other := self._parts(near)) and other[2] == year:
            return text
        return f"{text} {year} {self.era}".strip()

    def read(self, text: str, near: int) -> int:
        """A day as the calendar writes it. The year can be left out."""
        words = _words(text).removesuffix(f" {_words(self.era)}")
        if self.kind == "plain" and (plain := re.fullmatch(r"(?:day )?(-?[0-9]{1,7})", words)):
            return int(plain[1]) - self.offset
        with suppress(ValueError, OverflowError):
            if self.kind != "plain" and abs(count := self._count(words, near)) < MAX_DAY:
                return count - self.offset
        raise ValidationError(
            f"That is not a day of this calendar. Write it like {self.write(near)}."
        )

    def _count(self, words: str, near: int) -> int:
        gregorian = self.kind == "gregorian"
        if gregorian and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", words):
            return date.fromisoformat(words).toordinal()
        names = _GREGORIAN.split() if gregorian else [month.name for month in self.months]
        index, numbers = _month_and_numbers(words[:120], list(map(_words, names)))
        # A month of one day is written with no number, unless one comes before it.
        if not gregorian and self.months[index].days == 1 and len(numbers) < 2:
            numbers = [1] if numbers == [1] and words[0] == "1" else [1, *numbers]
        this_year = (self._parts(near) or (1, None, 1))[2]
        number, year = numbers if len(numbers) > 1 else (*numbers, this_year)
        if gregorian:
            return date(year, index + 1, number).toordinal()
        if not 1 <= number <= self.months[index].days:
            raise ValueError
        lengths = [month.days for month in self.months]
        return year * sum(lengths) + sum(lengths[:index]) + number - 1

    def month_starts(self, after: int) -> Iterator[int]:
        """The first day of each month, for ever."""
        long_enough = min(_FESTIVAL, max((month.days for month in self.months), default=_FESTIVAL))
        day = after
        while True:
            day += 1
            parts = self._parts(day)
            if parts is None:
                if (day + self.offset) % PLAIN_MONTH == 1:
                    yield day
            elif parts[0] == 1 and parts[1].days >= long_enough:
                yield day
            if parts:  # straight to the month's end, which in February comes early
                day += max(0, min(parts[1].days, 28) - parts[0])


def days_in(period: str, otherwise: int | None = None) -> int | None:
    """The length of a pay period that is known. A month has none: it follows the calendar."""
    known = {
        "month": None,
        "day": 1,
        "week": 7,
        "tenday": 10,
        "fortnight": 14,
        "season": 90,
        "quarter": 90,
        "year": 365,
    }
    return known.get(period.strip().casefold(), otherwise)


def or_first(day: int | None) -> int:
    """What has no day is from before the campaign kept time, which began on the first."""
    return FIRST_DAY if day is None else day
