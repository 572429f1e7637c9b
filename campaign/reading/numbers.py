"""Counts and values, as people write them."""

import re
from fractions import Fraction

from campaign.amounts import EITHER_WAY, amount_in, counted_amount
from rules.values import MAX_HEADS

from .limits import MAX_VALUE
from .results import Unclear
from .text import quoted
from .words import ABOUT, GROUPS, HEADS

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: n for n, word in enumerate(f"{_ONES} {_TEENS}".split())}
_SMALL |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "score": 20, "hundred": 100, "thousand": 1000, "million": 1_000_000}

SMALL_WORD = rf"(?:{'|'.join(_SMALL)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_WORD = rf"(?:{SMALL_WORD}|{_SCALE})"
_IN_WORDS = rf"(?:half (?:an? )?|an? )?{_WORD}(?:(?: and |[ -]){_WORD}){{0,9}}|an? pair"
_IN_DIGITS = rf"\d++(?:[.,'’]\d++| \d{{3}}(?![^\W_x]|-[a-z])){{0,4}}+(?:e\+\d+| ?k\b| {_SCALE})?"
AMOUNT = rf"(?:{_IN_DIGITS}|{_IN_WORDS})"
# Ranges, dice and negatives match too, so that they are refused whole and not read in part.
_LOOSE = rf"[-−+]?(?:\.?{AMOUNT}|d\d+)(?:(?: ?[-–—/] ?| to | or |d|\+){AMOUNT}){{0,2}}[+%?]?"
_TIMES = rf"(?P<times>{AMOUNT}|an?)(?: ?[x×*] ?|(?: ?[x×])? {GROUPS}(?: each)? of )"
COUNT = rf"(?:{ABOUT})?(?:{_TIMES}(?:{ABOUT})?)?(?P<count>{_LOOSE})"

_CELL = re.compile(rf"'?(?:[x×] ?)?{COUNT}(?: ?[x×]| {HEADS})?(?: ?\([^()]*\))?\.?", re.I)


def count_in(cell: str) -> re.Match[str] | None:
    """The match if the cell holds a count, good or bad, and nothing else."""
    return _CELL.fullmatch(cell) if 0 < len(cell) <= 80 else None


def units(match: re.Match[str]) -> tuple[int, int]:
    """How many units a match of COUNT stands for, and the heads in each."""
    return heads(match["times"] or "1"), heads(match["count"])


def heads(written: str) -> int:
    if len(written) < 8 and written.isdecimal() and int(written) <= MAX_HEADS:
        return int(written)  # as nearly all are, and fractions are slow
    text = written.lower().removeprefix("+")
    number = counted_amount(text.removesuffix("k").strip())
    if number is None:
        number = _in_words(text)
    elif text.endswith("k"):
        number *= 1000
    if number is None and text.startswith(("-", "−")):
        raise Unclear(f"{quoted(written)} is below zero. Write the count without a minus sign.")
    if number is None or number.denominator != 1:
        raise Unclear(f"{quoted(written)} is not a count. Write one whole number, such as 40.")
    if number > MAX_HEADS:
        raise Unclear(f"{quoted(written)} is over {MAX_HEADS:,} heads. Split the unit.")
    return int(number)


def per_head(written: str, what: str, *, decimal_point: bool) -> Fraction:
    """A combat value or worth. `decimal_point` says that 1.200 cannot be twelve hundred."""
    text = written.removeprefix("'").strip()
    if EITHER_WAY.fullmatch(text) and not decimal_point:
        raise Unclear(
            f"the {what} {quoted(written)} can be read two ways. "
            f"Write {re.sub('[.,]', '', text)} or {text}0."
        )
    number = amount_in(text)
    if number is None or number > MAX_VALUE:
        raise Unclear(
            f"{quoted(written)} is not a {what}. "
            f"Write a number from 0 to {MAX_VALUE:,}, such as 2, 0.5 or 1/4."
        )
    return number


def _in_words(text: str) -> Fraction | None:
    if text in ("a", "an", "a pair"):
        return Fraction(2 if text == "a pair" else 1)
    thousands = rest = Fraction(0)
    # What the next word must stay under: "twenty five" is a number, "twenty thirty" is not.
    room = 100
    for place, word in enumerate(re.split(r" |(?<=[a-z])-", text)):
        if word in _SCALES:
            rest, room = (rest or Fraction(1)) * _SCALES[word], min(_SCALES[word], 100)
            if _SCALES[word] >= 1000:
                thousands, rest = thousands + rest, Fraction(0)
        elif _SMALL.get(word, room) < room:
            rest, room = rest + _SMALL[word], 10 if _SMALL[word] >= 20 else 0
        elif place == 0 and (first := Fraction(1, 2) if word == "half" else counted_amount(word)):
            rest, room = first, 0
        elif word not in ("a", "an", "and"):
            return None
    return thousands + rest
