"""Why a number that stands where a count does may be something else, by its own line."""

import re

from .accounting import sounds_like_troops
from .doubts import Setting
from .limits import MAX_PHRASE
from .phrases import Phrase
from .shapes import ARTICLE, ASIDE, COUNT_FIRST, COUNT_LAST, LABEL, VERB, manner, unit_shape
from .statistics import cuts, without_statistics
from .words import CLASSES, DESCRIBING_WORD, GROUPS, HEADS, TITLE, TROOPS, pattern

SENTENCE_DOUBT = "may be a sentence, not a unit"
HOW_MANY = "does not say how many units are of that size"
_DETAIL = "may be about the unit before it"
EACH = pattern(r"^\d++ per |^[^(\[]*\b(?:each|apiece)$|\(\d++ (?:men |figures )?each\)")
_SENTENCE = pattern(rf"\b{VERB}\b")
_A_GROUP = pattern(rf"\b{GROUPS}\b")
_GROUPS = pattern(rf"\b(?!troops)(?:{GROUPS}|wings)(?<=s)$")
_AFTER_PLURAL = pattern(r"[a-rt-z]s \w+$")
_HEADS = pattern(HEADS)
_PRICE = pattern(r"\D+, \d+")
_CLASS = pattern(rf"\b{CLASSES}$")


def doubt_of(unit: re.Match[str], setting: Setting) -> str:
    kind = unit["type"]
    if not unit["times"] and EACH.search(unit[0]):
        return HOW_MANY
    if unit.re is not COUNT_LAST:
        if not unit["times"] and _GROUPS.search(ASIDE.split(kind)[0]):
            return "may count units or heads"
        kind = DESCRIBING_WORD.split(without_statistics(kind))[0]
        wordy = unit.re is ARTICLE and setting.alone and len(kind.split()) > 3
        return SENTENCE_DOUBT if wordy or _SENTENCE.search(kind.partition(" ")[2]) else ""
    if manner(unit) == "x" and cuts(kind):  # "Heavy Foot @ 6 pts x2"
        return "may count units or heads"
    if manner(unit) == " " and _CLASS.search(kind):
        return "may give a level, not a count"
    if manner(unit) in "( " and TITLE.search(kind) and not _A_GROUP.search(kind):
        return "may be a title"
    crowded = setting.statistics or (kind != setting.subject and kind.startswith(setting.subject))
    crowded = crowded or (_AFTER_PLURAL.search(kind) and not _A_GROUP.search(kind))
    if manner(unit) == " " and crowded and not sounds_like_troops(kind):
        return "may give a rating, not a count"
    return ""


def doubt_after(first: Phrase, before: Phrase, phrase: Phrase) -> str:
    """A line of several units writes them alike, with nothing else between them."""
    if phrase.among_statistics:
        return "stands among statistics"
    opening, last, unit = (unit_shape(each.text[:MAX_PHRASE]) for each in (first, before, phrase))
    if not unit:
        return ""
    if opening and opening.re is COUNT_FIRST and _PRICE.fullmatch(phrase.text):
        return "may end with a price, not a count"
    if _HEADS.fullmatch(unit["type"]):
        return _DETAIL
    if TROOPS.search(unit["type"]) or manner(unit) == "x":
        return ""
    rating = manner(unit) in "( " and not sounds_like_troops(unit["type"])
    unlike = opening and manner(unit) != manner(opening) and not LABEL.match(first.text)
    return _DETAIL if rating or unlike or not (last or LABEL.match(before.text)) else ""
