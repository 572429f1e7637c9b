"""A referee's own months and weekdays, read from the lists that they typed."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.core.exceptions import ValidationError

from campaign.display.words import folded

MAX_MONTHS_TEXT = 8000
MAX_WEEKDAYS_TEXT = 300
MAX_LEAP_EVERY = 100
_WEEK = 7
_MONTH = re.compile(
    r"""
    (?:[-*•]\ |[0-9]{1,3}[.)]\ )?
    (?:“(?P<curly>.{1,60})”|"(?P<straight>[^"]{1,60})"|(?P<bare>.{0,59}?\S))
    [ :=(\-–—]+(?P<days>[0-9]{1,4})(?:\ days?(?!\ of\ ))?
    (?:(?:\ ?[(/]\ ?|\ or\ )(?P<leap>[0-9]{1,4})(?:\ in\ (?:a\ )?leap\ years?)?)?\)?
    (?:\ \(?(?P<sort>festival|month)(?:\)|$))?[.…]*
    (?:$|\ (?:and\ )?(?=[^\W\d]|["“]))  # the next may follow with no comma
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Month(NamedTuple):
    name: str
    days: int
    leap_days: int = 0  # more in a leap year
    festival: bool = False  # it has no payday

    @property
    def most_days(self) -> int:
        return self.days + self.leap_days


def _items(text: str) -> Iterator[str]:
    return filter(None, (" ".join(each.split()) for each in re.split(r"[,;\n]", text)))


def _matches(text: str) -> Iterator[re.Match[str]]:
    for rest in _items(text):
        while rest:
            match = _MONTH.match(rest)
            if not match or not 1 <= int(match["leap"] or match["days"]) <= 1000:
                raise ValidationError(
                    f"Give “{rest[:60]}” a name and from 1 to 1,000 days, as in “Thaw 30”."
                )
            if match["leap"] and int(match["leap"]) <= int(match["days"]):
                raise ValidationError(
                    f"In “{match[0].strip()}”, the second number is for a leap year, "
                    "so it must be the larger."
                )
            yield match
            rest = rest[match.end() :]


def _looks_like_a_festival(month: Month, months: Sequence[Month]) -> bool:
    return month.days <= _WEEK and month.days < max(each.days for each in months)


@lru_cache(maxsize=64)
def read_months(text: str) -> tuple[Month, ...]:
    months, sorts = [], []
    for match in _matches(text):
        name, days = match["curly"] or match["straight"] or match["bare"], int(match["days"])
        months.append(Month(name.strip(), days, int(match["leap"] or days) - days))
        sorts.append((match["sort"] or "").lower())
    names = {month.name.casefold() for month in months if month.name}
    if len(months) > 100 or len(names) < len(months):
        raise ValidationError("List at most 100 months, each with a name of its own.")
    read = tuple(
        each._replace(festival=sort == "festival" if sort else _looks_like_a_festival(each, months))
        for each, sort in zip(months, sorts, strict=True)
    )
    if read and not any(month.days and not month.festival for month in read):
        raise ValidationError("Every year needs a month that is not a festival.")
    return read


def write_months(months: Sequence[Month]) -> str:
    """So that `read_months` gives them back."""

    def written(month: Month) -> str:
        name = month.name if month.name.replace(" ", "").isalpha() else f"“{month.name}”"
        leap = f" ({month.most_days})" if month.leap_days else ""
        if month.festival == _looks_like_a_festival(month, months):
            return f"{name} {month.days}{leap}"
        return f"{name} {month.days}{leap} ({'festival' if month.festival else 'month'})"

    return ", ".join(map(written, months))


@lru_cache(maxsize=64)
def read_weekdays(text: str) -> tuple[str, ...]:
    names = tuple(_items(text))
    if len(names) == 1:
        names = tuple(names[0].split())
    if len(names) == 1 or len(set(map(folded, names))) < len(names):
        raise ValidationError("List two weekdays or more, each with a name of its own.")
    if not all(any(map(str.isalpha, name)) for name in names):
        raise ValidationError("A weekday’s name needs a letter in it.")
    return names
