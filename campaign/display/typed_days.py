"""The words of a typed day, before a calendar says which day they mean."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from campaign.display.months import Month
from campaign.display.words import folded

MAX_TYPED = 200
_NUMBER = r"(-?[0-9]{1,9})(?:st|nd|rd|th)?"
_BEFORE_MONTH = re.compile(rf"(?:the )?(?:{_NUMBER} (?:of )?)?")
_AFTER_MONTH = re.compile(rf"(?: {_NUMBER})?(?: {_NUMBER})?")
_SHORT_NAME = re.compile(r"(?<!\S)(?!(?:the|of) )[^\W\d]\D*?(?= -?[0-9]|$)")
_NEAR = {"yesterday": -1, "today": 0, "tomorrow": 1}


class Typed(NamedTuple):
    year: int | None
    month: int  # from 0
    number: int


def _words(text: str, fold: Callable[[str], str] = folded) -> str:
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", text[:MAX_TYPED])
    return " ".join(fold(text).replace(",", " ").replace("−", "-").split())


def distance(text: str) -> int | None:
    """From today, as in +6."""
    words = _words(text)
    if match := re.fullmatch(r"([+-]) ?([0-9]{1,7})(?: ?d| days?)?", words):
        return int(match[1] + match[2])
    return _NEAR.get(words)


def plain_number(text: str, bare: bool) -> int | None:
    """Day 37, or if `bare` just 37."""
    words = _words(text)
    match = re.fullmatch(
        r"day (-?[0-9]{1,9})", f"day {words}" if bare and words.isdigit() else words
    )
    return int(match[1]) if match else None


def weekday_and_rest(text: str, weekdays: Sequence[str]) -> tuple[int | None, str]:
    words = _words(text, str).split()
    for index, name in sorted(enumerate(weekdays), key=lambda each: -len(each[1])):
        length = len(name.split())
        if _words(" ".join(words[:length])) == _words(name):
            return index, " ".join(words[length:])
    return None, text


def date_in(text: str, months: Sequence[Month], era: str, shortened: bool) -> Typed | None:
    """A month's name may have numbers in it, and be `shortened` while it fits no other."""
    # Accents count at first, since they may be all that tells two months apart.
    for fold, short in ((str.casefold, False), (folded, shortened)):
        words = _words(text, fold)
        words = re.sub(rf"(?<=[0-9]) {re.escape(_words(era, fold))}$", "", words)
        names = [_words(month.name, fold) for month in months]
        spellings = sorted(enumerate(names), key=lambda each: -len(each[1]))
        if short and (part := _SHORT_NAME.search(words)):
            fits = [n for n, name in enumerate(names) if name.startswith(part[0])]
            spellings += [(fits[0], part[0])] if len(fits) == 1 else []
        for index, name in spellings:
            if name and (typed := _around(words, name, index, months[index])):
                return typed
    return None


def _around(words: str, name: str, index: int, month: Month) -> Typed | None:
    start, found, end = words.rpartition(name)
    before, after = _BEFORE_MONTH.fullmatch(start), _AFTER_MONTH.fullmatch(end)
    if not (found and before and after):
        return None
    numbers = [int(n) for n in before.groups() + after.groups() if n]
    # A month of one day is written with no number, so a lone one after it is the year.
    if month.most_days == 1 and not before[1] and len(numbers) < 2:
        numbers.insert(0, 1)
    if len(numbers) not in (1, 2):
        return None
    return Typed(numbers[1] if len(numbers) == 2 else None, index, numbers[0])
