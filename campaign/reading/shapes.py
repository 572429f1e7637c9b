"""The shapes that one unit is written in: "40 spearmen", "Archers: 20", "a dragon"."""

import re
from functools import lru_cache

from .numbers import AMOUNT, COUNT, count_in
from .statistics import is_statistic
from .words import BRACKETS, DESCRIBING, GROUPS, HEADS, pattern

_AFTER_COUNT = (
    r"(?: ?[x×*](?= )| ?×|(?-i:x(?=[A-Z]))| ?[:=]| [-–—]"
    r"|(?: figures| models)? of(?: the)?(?= )|(?= ))"
)
COUNT_FIRST = pattern(rf"(?:[x×] ?|{GROUPS} of )?{COUNT}{_AFTER_COUNT} ?(?P<type>.+)")
_JOINED = pattern(r"(?P<times>)(?P<count>\d+)(?!(?:st|nd|rd|th)\b)(?P<type>[^\W\d_]{4}.*)")
ARTICLE = pattern(r"(?P<times>)(?P<count>an?) (?:single |lone )?(?P<type>.+)")
_MARK = r"(?P<mark> ?[:=,] ?(?:[x×] ?)?| ?[-–—] (?:[x×] ?)?|[-–—]| [–—]| ?[×*] ?| x ?| ?\.{2,}+ ?)"
_REMARK = rf"(?P<remark>(?: ?(?:{BRACKETS})){{1,3}}|,? {DESCRIBING}.*| [-–—] \D*| [a-z]+ed)?"
COUNT_LAST = pattern(
    rf"(?P<type>.+?)(?:{_MARK}|(?P<open> ?[(\[](?:[x×] ?)?)| (?=[-−~]?\d))"
    rf"{COUNT}(?: ?[x×]| {HEADS})?(?(open)[)\]]){_REMARK}"
)
# "Three units of billmen (16 figures each)", "2 x Warriors, 12 models"
SIZE_LAST = pattern(
    rf"(?P<times>{AMOUNT}|an?)(?P<group>(?: ?[x×])? {GROUPS} of | ?[x×] | )(?P<type>[^\d(\[]+?)"
    rf"(?P<after> {GROUPS})?(?:(?P<open> ?[(\[])|,? (?:each )?(?:of|with) |(?: ?[,:=]| [-–—]) )"
    rf"(?P<before>each (?:of |with )?)?(?P<count>{AMOUNT})(?P<heads>[ -](?!each){HEADS})?"
    rf"(?P<each> each| apiece| ea\.?| per \w+)?(?(open)(?:[,;][^()\[\]]*+)?[)\]])"
    rf"(?: ?(?:{BRACKETS}))?"
)
VERB = (
    r"(?:ha(?:ve|s|d)|are|is|w(?:as|ere)|brings?|fields?|leads?|sends?|includes?|commands?|holds?"
    r"|contains?|comprises?|musters?|numbers|keeps?|raises?|hires?|employs?|maintains?"
    r"|(?:consists?|consisting|made up|composed) of|(?:garrison|defend|guard|mann|accompani)ed by)"
)
LABEL = pattern(
    r"(?P<label>[^:]{1,100}?)(?:(?P<names>:|(?<!\d) [-–—](?= ))"
    rf"| {VERB}(?= (?:about |some |an? {GROUPS} of )?{AMOUNT}|(?<=has) an? |(?<=of) an? )) ?"
)
ASIDE = pattern(rf",? ?[(\[]|,? {DESCRIBING}")
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=64)  # a line is looked at several times
def unit_shape(phrase: str) -> re.Match[str] | None:
    """The match, with its count and type, if the phrase is one unit."""
    last = COUNT_LAST.fullmatch(phrase)
    if is_statistic(phrase):
        # "Level 2 fighters: 10" and "4 HD ogres x6", but not "AC 7" or "Move 12, 6".
        worded = last and (last["mark"] or last["open"]) and _names_troops(last["type"])
        return last if worded else None
    if (sized := SIZE_LAST.fullmatch(phrase)) and _gives_size(sized):
        return sized
    first = COUNT_FIRST.fullmatch(phrase) or _JOINED.fullmatch(phrase)
    if first and (_DIGIT.match(phrase) or first["times"]):
        return first
    # A count in digits outranks a word: "Seven Hills archers: 40".
    if first and not (last and last["mark"] and _DIGIT.search(last["count"])):
        return first
    return last or ARTICLE.fullmatch(phrase)


def manner(unit: re.Match[str]) -> str:
    """How the count is written: "first", or after a "(", an "x", a ":" or its like, or a " "."""
    if unit.re is not COUNT_LAST:
        return "first"
    mark = (unit["open"] or unit["mark"] or "").lower()
    return "x" if set(mark) & set("x×*") else "(" if unit["open"] else ":" if mark else " "


def _names_troops(kind: str) -> bool:
    graded = re.fullmatch(r"(?:[a-z]+ \d+|\d+[ -]?[a-z]+) ([a-z][a-z -]{3,})", kind, re.IGNORECASE)
    return bool(graded and not count_in(graded[1]))


def _gives_size(sized: re.Match[str]) -> bool:
    """In "20 Spearmen (140)" nothing says that there are twenty units."""
    grouped = sized["after"] or sized["group"].endswith("of ")
    return bool(grouped or (sized["heads"] and (sized["group"].strip() or sized["each"])))
