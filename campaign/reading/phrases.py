"""The units in one line: "34 medium infantry and 12 archers", "Crossbowmen: 30"."""

import re
from collections.abc import Iterator

from .items import JOINING_WORD
from .limits import MAX_PHRASE
from .line import Line
from .numbers import COUNT, SMALL_WORD, count_in, units
from .results import Tally, Unclear
from .text import quoted
from .words import DESCRIBING, GROUPS, HEADS, STATS, TITLE, TOTAL


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_BRACKETS = r"\([^()]{0,100}+\)|\[[^\[\]]{0,100}+\]"
# The first group matches what only looks like a gap between two units.
_GAP = _pattern(
    rf"({_BRACKETS}|\b(?:hundred|thousand) and (?={SMALL_WORD})|(?<=\d),(?=\d++(?![^\W_xk])))"
    rf"|(?:[,;|•]|(?<=[a-z)]{{3}})\.(?= \d| {SMALL_WORD}))[ ,;]*+(?:and |& |plus )?"
    rf"|(?:^| )(?:{JOINING_WORD})(?: |$)"
)
_AFTER_COUNT = r"(?: ?[x×*](?= )| ?×|(?-i:x(?=[A-Z]))| ?[:=]| [-–—]| of(?: the)?(?= )|(?= ))"
_COUNT_FIRST = _pattern(rf"(?:[x×] ?)?{COUNT}{_AFTER_COUNT} ?(?P<type>.+)")
_JOINED = _pattern(r"(?P<times>)(?P<count>\d+)(?!(?:st|nd|rd|th)\b)(?P<type>[^\W\d_]{4}.*)")
_ARTICLE = _pattern(r"(?P<times>)(?P<count>an?) (?:single |lone )?(?P<type>.+)")
_MARK = r"(?P<mark> ?[:=,] ?(?:[x×] ?)?| ?[-–—] (?:[x×] ?)?|[-–—]| [–—]| ?[×*] ?| x ?| ?\.{2,}+ ?)"
_REMARK = rf"(?P<remark> ?(?:{_BRACKETS})| {DESCRIBING}.*| [-–—] \D*| [a-z]+ed)?"
_COUNT_LAST = _pattern(
    rf"(?P<type>.+?)(?:{_MARK}|(?P<open> ?[(\[](?:[x×] ?)?)| (?=[-−~]?\d))"
    rf"{COUNT}(?: ?[x×]| {HEADS})?(?(open)[)\]]){_REMARK}"
)
_LABEL = _pattern(
    r"(?P<label>[^:]{1,100}?)(?:(?P<names>:|(?<!\d) [-–—](?= ))"
    r"| (?:ha(?:ve|s)|are|is|brings?|fields?|leads?|sends?|includes?|consists? of)(?= \d)) ?"
)
_NUMBER = _pattern(r"(?<![^\s,])[x×]?\d[\d.,]*+[x×k]?(?!\S)")
_NOT_COUNTS = _pattern(rf"{_BRACKETS}|\b{STATS}[.:]? ?\d[\d.,/+]*+|(?<!\S)\d[\d.,/+]*+ ?{STATS}\b")
_STAT = _pattern(rf"{STATS}[.:]? ?\d[\d.,/+]*+|\d[\d.,/+]*+ ?{STATS}")
_DESCRIBING = _pattern(rf"\b{DESCRIBING}")
_WITH_ONE = _pattern(rf"\b{DESCRIBING} an? ")
_VAGUE = _pattern(
    r"(?:an? (?:few|couple|handful|lot|number|bunch)|several|many|(?:dozen|hundred|thousand)s)\b"
)
_NO_SIZE = _pattern(rf"{GROUPS} of\b")
_LETTER = _pattern(r"[^\W\d_]")
_DIGIT = _pattern(r"\d")


def read_phrases(number: int, text: str, tally: Tally) -> None:
    phrases = list(_phrases(text.removesuffix(".").removesuffix("!"), tally))
    for phrase in phrases:
        with tally.on_line(number):
            _read_phrase(number, phrase, tally, alone=len(phrases) == 1)


def _pieces(text: str, tally: Tally) -> Iterator[tuple[str, str]]:
    """The text cut at each gap, as the gap and what follows it."""
    before, start = "", 0
    for gap in _GAP.finditer(text):
        tally.step()
        if not gap[1]:
            yield before, text[start : gap.start()].strip()
            before, start = gap[0], gap.end()
    yield before, text[start:].strip()


def _phrases(text: str, tally: Tally) -> Iterator[str]:
    """One phrase a unit. Not every "and" or comma starts a new one."""
    phrase = ""
    for gap, piece in _pieces(text, tally):
        if phrase and len(phrase) + len(piece) <= MAX_PHRASE and _goes_on(phrase, gap, piece):
            phrase += gap + piece
        else:
            if phrase:
                yield phrase
            phrase = piece
    if phrase:
        yield phrase


def _goes_on(phrase: str, gap: str, piece: str) -> bool:
    if not piece or ";" in gap or _VAGUE.match(piece) or TOTAL.search(piece):
        return False
    if count_in(piece) and not _ARTICLE.match(piece):
        return not _unit(phrase)
    if _DESCRIBING.match(piece):
        return True
    if unit := _unit(piece):
        if unit.re is _ARTICLE:  # "with a spear and a shield"
            return bool(_WITH_ONE.search(phrase))
        # "Sword and buckler men: 40", "Archers, veteran: 20"
        joined = "," not in gap or piece[0].islower()
        return unit.re is _COUNT_LAST and joined and not _unit(phrase)
    if _NUMBER.search(piece):
        return False
    return "," not in gap or not _unit(phrase) or bool(_DESCRIBING.search(phrase))


def _unit(phrase: str) -> re.Match[str] | None:
    first = _COUNT_FIRST.fullmatch(phrase) or _JOINED.fullmatch(phrase)
    if first and _DIGIT.match(phrase):
        return first
    # A count in digits outranks a word: "Seven Hills archers: 40".
    last = _COUNT_LAST.fullmatch(phrase)
    if first and not (last and last["mark"] and _DIGIT.search(last["count"])):
        return first
    return last or _ARTICLE.fullmatch(phrase)


def _read_phrase(number: int, phrase: str, tally: Tally, *, alone: bool) -> None:
    if len(phrase) > MAX_PHRASE:
        if _DIGIT.search(phrase):
            raise Unclear(f"{quoted(phrase)} is too long for a unit. Shorten it.")
        tally.pass_over(number, phrase, "no count")
        return
    if TOTAL.search(phrase) or _STAT.fullmatch(phrase):
        tally.pass_over(number, phrase, "a total" if TOTAL.search(phrase) else "not a count")
        return
    name = ""
    if label := _label(phrase):
        phrase = phrase[label.end() :]
        if alone and label["names"]:
            name = label["label"].strip()
        else:
            tally.pass_over(number, label[0].strip(), "a title")
    if _VAGUE.match(phrase) or count_in(phrase):
        raise Unclear(f"{quoted(phrase)} needs a count and a type, as in “40 spearmen”.")
    unit = _unit(phrase)
    if not unit:
        why = "no count at its start or end" if _NUMBER.search(phrase) else "no count"
        tally.pass_over(number, phrase, why)
    elif _is_title(unit):
        tally.pass_over(number, phrase, "a title")
    else:
        times, count = units(unit)
        kind = _type(number, unit, tally)
        if times and count:
            tally.add(Line(count, kind, name), times)
        else:
            tally.pass_over(number, phrase, "a count of 0")


def _label(phrase: str) -> re.Match[str] | None:
    """What stands before a whole unit, as in "Left wing: 40 spearmen"."""
    label = _LABEL.match(phrase)
    if not label or count_in(label["label"]) or not (unit := _unit(phrase[label.end() :])):
        return None
    if unit.re is _COUNT_LAST:
        return label if unit["mark"] and _LETTER.match(unit["type"]) and ":" in label[0] else None
    whole = _COUNT_LAST.fullmatch(phrase)
    if (whole and whole["type"] == label["label"].strip()) or count_in(unit[0]):
        return None
    return None if _COUNT_FIRST.fullmatch(label["label"]) else label


def _is_title(unit: re.Match[str]) -> bool:
    """A title can hold what looks like a count: "Muster of 1204", "Three Rivers Garrison"."""
    if unit.re is _COUNT_LAST:
        unsure = not set(unit["mark"] or "") & set(":=x×")
    else:
        unsure = not _DIGIT.search(unit["count"]) and unit["type"][0].isupper()
    return unsure and not unit["times"] and bool(TITLE.search(unit["type"]))


def _type(number: int, unit: re.Match[str], tally: Tally) -> str:
    """The unit's type, once it is sure that no second unit hides in it."""
    kind = unit["type"].strip(' :,"')
    if not _LETTER.search(kind) or (_NO_SIZE.match(kind) and not unit["times"]):
        raise Unclear(
            f"{quoted(unit[0])} needs a count of heads and a type, "
            "as in “40 spearmen” or “5 units of 120 pikemen”."
        )
    remark = ""
    if unit.re is _COUNT_LAST:
        remark = unit["remark"] or ""
        # With nothing to mark the count, "Spearmen 6 400" may be two columns.
        unsure = kind + " " + unit["count"].partition(" ")[2] if not unit["mark"] else ""
    else:
        unsure = kind = kind.removesuffix(" each")
    unsure = _NOT_COUNTS.sub("", unsure)
    if other := _NUMBER.search(unsure):
        if not _DESCRIBING.search(unsure, 0, other.start()):
            raise Unclear(
                f"{quoted(unit[0])} has two numbers. "
                "Put a comma between units, and any other number in brackets."
            )
        tally.pass_over(number, unsure[other.start() :], "kept as a description, not a unit")
    return kind + remark
