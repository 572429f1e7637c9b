"""Every number in a line is its count, or surely a rating, a cost or part of a name.

Any other is loose, and a line with a loose number is asked about.
"""

import re

from .limits import MAX_PHRASE
from .line import Line
from .numbers import SMALL_WORD, heads
from .results import Unclear
from .statistics import LABELLED, MEASURED, is_statistic
from .words import BASES, BRACKETS, CLASSES, DESCRIBING, GROUPS, HEADS, TROOPS, pattern

_BRACKETS = pattern(BRACKETS)
_SIZE = pattern(rf"\d[ -]?(?!each)(?:{HEADS}|{BASES})")
_AT_SCALE = pattern(r"(?<![\w.,])(\d{1,6}) ?(?:base|stand|element|fig(?:ure)?|model|miniature)s?\b")
_SURE = pattern(
    r"\bhp \d++(?:, ?\d++(?! ?\w))++"  # of each monster
    rf"|{LABELLED}(?:[\w/+'\"%–-]|[.,]\d)*+(?: ?[(\[]\d++'?[)\]])?"
    rf"|(?:(?<![\d,])\d[\d,]*+ ?[x×*@] ?)?(?!\d++ ?{BASES}){MEASURED}[\d,.]*+"
    r"(?: ?[x×*] ?\d++)?(?: ?= ?[\d,.]++(?! ?\w))?"
    rf"|\b(?:{CLASSES}|no\.) \d\d?\b|\b(?:\d++|one|two) (?:pdr|pounder|lb|inch|mm|handed|level)"
)
# Not "1st", "2d6", "4+", "+1", "14/16", "#2" or "6-pounder". A word with a capital is a name.
_NUMBER = pattern(
    r"(?<![\w#+−/.'’])(?<!\w-)(?<!\d,)[x×]?(?P<digits>\d++(?:[.,]\d++)*+k?)x?"
    r"(?![\w+%'\"”]|/\d|-(?!man|strong|figure|model)[a-z])"
    rf"|(?<![\w-])(?-i:(?P<word>{SMALL_WORD}|dozen\b))(?!-)"
)
_NUMBERED_NAME = pattern(rf"\b{GROUPS} \d++$")
_WORDS = re.compile(r"(?:\d++(?:st|nd|rd|th) )?[^\W\d_](?:[^\W\d_]|['’/&-](?=\w)| (?=[^\W\d_]))*+")
_NOT_A_TYPE = pattern(rf"(?:{HEADS}|{GROUPS}\b|{BASES}|{DESCRIBING}|(?:and|of|per|x)\b)")
_TRAILING = pattern(rf" (?:{DESCRIBING}|(?:and|of|x)\b|(?-i:{SMALL_WORD})).*")
_PLURAL = pattern(r"[^s]s$|\b(?:fyrd|guard|watch|shot|\w*folk|\w*ry)$")


def loose_numbers(text: str, count: int = 0) -> list[re.Match[str]]:
    """Stands or figures that divide the `count` evenly are the same heads, at scale."""

    def blank(found: re.Match[str], sure: object = True) -> str:
        return ";" * len(found[0]) if sure else found[0]

    if not _NUMBER.search(text):
        return []
    text = _AT_SCALE.sub(lambda n: blank(n, 0 < int(n[1]) < count and not count % int(n[1])), text)
    text = _BRACKETS.sub(
        lambda b: blank(b, is_statistic(b[0][1:]) and not _SIZE.search(b[0])), text
    )
    return list(_NUMBER.finditer(_SURE.sub(blank, text)))


def without_its_number(name: str) -> str:
    """The 2 of "Squad 2" is part of the name."""
    return _NUMBERED_NAME.sub("", name)


def sounds_like_troops(kind: str) -> bool:
    """As "Wolves" and "Town Foot" do, where "Grit" and "Stench" could be ratings."""
    last = kind.rpartition(" ")[2]
    return bool(TROOPS.search(last) or _PLURAL.search(last))


def first_words(text: str) -> str:
    """What a line is about, as far as any mark, number or gap."""
    words = _WORDS.search(text, 0, MAX_PHRASE)
    return _TRAILING.sub("", words[0]) if words else ""


def each_as_the_count(text: str, subject: str) -> list[Line]:
    """A unit for each loose number: of the words after it if they can be a type, else `subject`."""
    lines = []
    for number in loose_numbers(text):
        after = _WORDS.match(text, number.end() + 1) if text[number.end() :][:1] == " " else None
        kind = first_words(after[0]) if after and not _NOT_A_TYPE.match(after[0]) else subject
        try:
            lines.append(Line(heads(number["digits"] or number["word"]), kind))
        except Unclear:
            continue  # 2.5 is no count
    return lines
