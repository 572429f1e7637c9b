"""A calendar is only a way to write days, which are stored as whole numbers."""

import re
from calendar import isleap
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import count
from typing import Literal, NamedTuple, TypedDict

from django.core.exceptions import ValidationError

from campaign.display import typed_days
from campaign.display.months import MAX_LEAP_EVERY, Month, read_months, write_months
from campaign.display.words import counted

FIRST_DAY = 1
MAX_DAY = 10**8
KINDS = {"plain": "Plain, as in Day 37", "gregorian": "Gregorian", "own": "Your own months"}
_GREGORIAN = (
    *(Month("January", 31), Month("February", 28, 1), Month("March", 31), Month("April", 30)),
    *(Month("May", 31), Month("June", 30), Month("July", 31), Month("August", 31)),
    *(Month("September", 30), Month("October", 31), Month("November", 30), Month("December", 31)),
)
_PLAIN = (Month("", 30),) * 12  # never written, but paydays follow them
_ISO = re.compile(r"([0-9]{4})-(0[1-9]|1[0-2])-([0-9]{2})")

Looking = Literal["ahead", "back"]


class Date(NamedTuple):
    year: int
    month: int  # from 0
    number: int


class Calendar(NamedTuple):
    kind: str = "plain"
    months: tuple[Month, ...] = ()
    era: str = ""
    offset: int = 0
    leap_every: int | None = None
    weekdays: tuple[str, ...] = ()
    weekday_offset: int = 0
    # Calendars since corrected, oldest first. Each still writes the days before its number.
    past: tuple[tuple[int, "Calendar"], ...] = ()

    @property
    def _months(self) -> tuple[Month, ...]:
        return {"own": self.months, "gregorian": _GREGORIAN}.get(self.kind) or _PLAIN

    def _lengths(self, year: int) -> list[int]:
        if self.kind == "gregorian":
            leap = isleap(year)
        else:
            leap = self.leap_every is not None and year % self.leap_every == 0
        return [month.days + month.leap_days * leap for month in self._months]

    def new_year(self, year: int) -> int:
        """The first day of that year."""
        if self.kind == "gregorian":
            past = year - 1
            return past * 365 + past // 4 - past // 100 + past // 400 + 1 - self.offset
        if self.kind == "plain":
            return year * 360 + 1 - self.offset
        leaps = -(-year // self.leap_every) if self.leap_every else 0
        return sum(year * each.days + leaps * each.leap_days for each in self._months) - self.offset

    def _date(self, day: int) -> Date:
        """By this calendar alone, whatever its past."""
        cycle = 400 if self.kind == "gregorian" else self.leap_every or 1
        start = self.new_year(0)
        year = (day - start) * cycle // (self.new_year(cycle) - start)
        while (left := day - self.new_year(year)) < 0:
            year -= 1
        while True:
            for month, days in enumerate(self._lengths(year)):
                if left < days:
                    return Date(year, month, left + 1)
                left -= days
            year += 1

    def _day(self, when: Date) -> int:
        return (
            self.new_year(when.year) + sum(self._lengths(when.year)[: when.month]) + when.number - 1
        )

    def _on(self, day: int) -> "Calendar":
        """The one that writes that day."""
        return next((was for until, was in self.past if day < until), self)

    def _has_a_date(self, day: int) -> bool:
        if self.kind == "gregorian":
            return 1 <= day + self.offset <= date.max.toordinal()
        return self.kind == "own"

    def year(self, day: int) -> int | None:
        then = self._on(day)
        return then._date(day).year if then._has_a_date(day) else None

    def weekday(self, day: int) -> str:
        days = self.weekdays
        return days[(day + self.weekday_offset) % len(days)] if days else ""

    def write(self, day: int | None, near: int | None = None) -> str:
        """With no year, if it is in the same one as the day `near`."""
        if day is None:
            return ""
        then = self._on(day)
        if not then._has_a_date(day):
            return f"Day {day + then.offset:,}"
        year, index, number = then._date(day)
        month = then._months[index]
        text = month.name if month.most_days == 1 else f"{number} {month.name}"
        if near is not None and self.year(near) == year:
            return text
        return f"{text} {year} {self.era}".strip()

    def in_full(self, day: int | None) -> str:
        """With its weekday, if there are any."""
        if day is None or not self.weekdays:
            return self.write(day)
        return f"{self.weekday(day)}, {self.write(day)}"

    def explain(self, day: int, today: int) -> str:
        """What a box was understood to mean."""
        days = counted(abs(day - today), "day")
        when = "today" if day == today else f"in {days}" if day > today else f"{days} ago"
        return f"{self.in_full(day)}: {when}"

    def read(self, text: str, near: int, looking: Looking | None = None) -> int:
        """A day as the calendar writes it, a weekday, or so many days from `near`.

        A year that is left out is that of `near`. But looking ahead it is the next to have that
        date, and looking back it is the year before if that brings a day to come nearer.
        """
        weekday, rest = typed_days.weekday_and_rest(text, self.weekdays)
        day = self._named(text, near, looking, shortened=bool(rest) or weekday is None)
        if day is None and weekday is not None and not rest:
            ahead = (weekday - near - self.weekday_offset) % len(self.weekdays)
            back = ahead and looking == "back"
            day = near + (ahead - len(self.weekdays) if back else ahead)
            if day == near and looking == "ahead":
                day += len(self.weekdays)
        elif day is None and weekday is not None:
            day = self._named(rest, near, looking)
            if day is not None and self.weekday(day) != self.weekdays[weekday]:
                raise ValidationError(
                    f"{self.write(day)} falls on {self.weekday(day)}, not {self.weekdays[weekday]}."
                )
        elif day is None and (distance := typed_days.distance(text)) is not None:
            day = near + distance
        if day is None or abs(day + self._on(day).offset) >= MAX_DAY:
            raise ValidationError(
                f"That is not a day of this calendar. Write it like {self.write(near)}, or +6."
            )
        return day

    def _named(
        self, text: str, near: int, looking: Looking | None, shortened: bool = True
    ) -> int | None:
        this_year = self.year(near)
        days = [
            (year, day)
            for then in (self, *(was for _, was in self.past))
            for year, day in then._fitting(text, self.era, near, this_year, shortened)
            if self._on(day) is then
        ]
        # “Feast 5” has a year in it, if Feast had only one day then.
        days = [each for each in days if self.write(each[1]) == text.strip()] or days
        same_year = next((day for year, day in days if year == 0), None)
        if looking == "ahead":
            return min((day for _, day in days if day >= near), default=same_year)
        if looking == "back" and (same_year is None or same_year > near):
            either = (day for year, day in days if year in (0, -1))
            return min(either, key=lambda day: abs(day - near), default=None)
        return same_year

    def _fitting(
        self, text: str, era: str, near: int, this_year: int | None, shortened: bool
    ) -> Iterator[tuple[int, int]]:
        """Each day that the text could mean, after how many years from this one it supposes."""
        plain = typed_days.plain_number(text, bare=self.kind == "plain")
        if plain is not None and not self._has_a_date(plain - self.offset):
            yield 0, plain - self.offset
        if self.kind == "plain":
            return
        if self.kind == "gregorian" and (iso := _ISO.fullmatch(text.strip())):
            typed = typed_days.Typed(int(iso[1]), int(iso[2]) - 1, int(iso[3]))
        elif found := typed_days.date_in(text, self._months, era, shortened):
            typed = found
        else:
            return
        first = self._date(near).year if this_year is None else this_year
        years = {0: typed.year}
        if typed.year is None:
            # A leap day may be years away.
            last = MAX_LEAP_EVERY if self._months[typed.month].days < typed.number else 1
            years = {n: first + n for n in range(-1, last + 1)}
        for n, year in years.items():
            if year is not None and 1 <= typed.number <= self._lengths(year)[typed.month]:
                day = self._day(Date(year, typed.month, typed.number))
                if self._has_a_date(day):
                    yield n, day

    def each_month(self, after: int, like: int | None = None) -> Iterator[int]:
        """For ever, the first of each month that is no festival, or the same date as `like`."""
        number = 1 if like is None else self._on(like)._date(like).number
        day = after + 1
        while True:
            then = self._on(day)
            year, month, reached = then._date(day)
            days = then._lengths(year)[month]
            end = min([day - reached + days + 1, *(n for n, _ in self.past if n > day)])
            due = day - reached + min(number, days)
            if day <= due < end and not then._months[month].festival:
                yield due
            day = end

    def each_year(self, after: int, like: int | None = None) -> Iterator[int]:
        """For ever, the first of each year, or the same date as `like`."""
        _, month, number = Date(0, 0, 1) if like is None else self._on(like)._date(like)
        month = min(month, len(self._months) - 1)
        for year in count(self._date(after).year):
            last = max(1, self._lengths(year)[month])
            if (day := self._day(Date(year, month, min(number, last)))) > after:
                yield day

    def repeats_its_past(self) -> bool:
        """Whether a date of an earlier calendar would come again, and so name two days."""
        if not self.past:
            return False
        start = self.past[-1][0]
        return any(self._repeats(start, was, until - 1) for until, was in self.past)

    def _repeats(self, start: int, was: "Calendar", last: int) -> bool:
        if "plain" in (self.kind, was.kind):
            return self.kind == was.kind and start + self.offset <= last + was.offset
        now, then = self._date(start), was._date(last)
        names = {month.name.casefold(): n for n, month in enumerate(was._months)}
        for n, month in enumerate(self._months):
            if (old := names.get(month.name.casefold())) is not None:
                earliest = (now.year + (n < now.month), now.number if n == now.month else 1)
                reached = then.number if old == then.month else was._months[old].most_days
                if earliest <= (then.year - (old > then.month), reached):
                    return True
        return False


class PastCalendar(TypedDict):
    """As it is stored."""

    until: int
    kind: str
    months: str
    leap_every: int | None
    offset: int


def stored_past(calendar: Calendar) -> list[PastCalendar]:
    return [
        PastCalendar(
            until=until,
            kind=was.kind,
            months=write_months(was.months),
            leap_every=was.leap_every,
            offset=was.offset,
        )
        for until, was in calendar.past
    ]


def read_past(stored: Iterable[PastCalendar]) -> tuple[tuple[int, Calendar], ...]:
    return tuple(
        (
            n["until"],
            Calendar(n["kind"], read_months(n["months"]), "", n["offset"], n["leap_every"]),
        )
        for n in stored
    )


def days_in(period: str) -> int | None:
    """The length of a pay period, from the word that was all that version 1 stored."""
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
    return known.get(period.strip().casefold())


def or_first(day: int | None) -> int:
    """What has no day is from before the campaign kept time, which began on the first."""
    return FIRST_DAY if day is None else day
