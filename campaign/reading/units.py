"""The units in one line: "34 medium infantry and 12 archers", "Crossbowmen: 30"."""

import re

from campaign.display.words import MAX_NAME

from .doubts import Meaning, ask_meaning
from .limits import MAX_PHRASE
from .line import Line
from .numbers import AMOUNT, count_in, heads, units
from .phrases import phrases
from .results import Tally, Unclear
from .shapes import ARTICLE, COUNT_FIRST, COUNT_LAST, SIZE_LAST, unit_shape
from .statistics import cuts, without_statistics
from .text import quoted
from .words import (
    BASES,
    CLASSES,
    DESCRIBING,
    DESCRIBING_WORD,
    GROUPS,
    NUMBER,
    TITLE,
    TOTAL,
    VAGUE,
    pattern,
)

_VERB = (
    r"(?:ha(?:ve|s|d)|are|is|w(?:as|ere)|brings?|fields?|leads?|sends?|includes?|commands?|holds?"
    r"|contains?|comprises?|musters?|numbers|keeps?|raises?|hires?|employs?|maintains?"
    r"|(?:consists?|consisting|made up|composed) of|(?:garrison|defend|guard|mann|accompani)ed by)"
)
_LABEL = pattern(
    r"(?P<label>[^:]{1,100}?)(?:(?P<names>:|(?<!\d) [-–—](?= ))"
    rf"| {_VERB}(?= (?:about |some |an? {GROUPS} of )?{AMOUNT}|(?<=has) an? |(?<=of) an? )) ?"
)
_SENTENCE_DOUBT = "may be a sentence, not a unit"
_SENTENCE = pattern(rf"\b{_VERB}\b")
_FIELDS = pattern(r"[^\W\d_] ?([:/;|]) ?\d++ ?\1 ?\d")
_IN_THE_MIDDLE = pattern(r"(?<= )\d[\d,.]*+ [^\W\d_]\D*+$")
_NO_SIZE = pattern(rf"{GROUPS} of\b|{BASES}")
_IN_BASES = pattern(rf"\d ?{BASES}")
_BASES_OF = pattern(rf"\d+ {BASES} \w")
_GROUP = pattern(GROUPS)
_PRICE = pattern(r"\D+, \d+")
_CLASS = pattern(rf"\b{CLASSES}$")
_BRACKETED = re.compile(r"(.+?) ?\((\d+)\)")
_ASIDE = pattern(rf",? ?[(\[]|,? {DESCRIBING}")
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")


def read_units(number: int, text: str, tally: Tally, doubt: str = "") -> None:
    """`doubt` is why the lines around this one make it unsure that it is a unit."""
    found = list(phrases(text.removesuffix(".").removesuffix("!"), tally))
    counts_first = len(found) > 1 and COUNT_FIRST.fullmatch(found[0].text[:MAX_PHRASE])
    for phrase in found:
        with tally.on_line(number):
            if _BASES_OF.match(phrase.statistics) and not phrase.text:
                raise _needs_heads(phrase.statistics)
            if phrase.text:
                unsure = "stands among statistics" if phrase.among_statistics else doubt
                if counts_first and _PRICE.fullmatch(phrase.text):
                    unsure = "may end with a price, not a count"
                _read_phrase(number, phrase.text, tally, unsure, alone=len(found) == 1)
            if phrase.statistics:
                tally.pass_over(number, phrase.statistics, "not a count")


def _read_phrase(number: int, phrase: str, tally: Tally, doubt: str, *, alone: bool) -> None:
    if len(phrase) > MAX_PHRASE:
        if _DIGIT.search(phrase):
            raise Unclear(f"{quoted(phrase)} is too long for a unit. Shorten it.")
        tally.pass_over(number, phrase, "no count")
        return
    if TOTAL.search(phrase):
        tally.pass_over(number, phrase, "a total")
        return
    if fields := _FIELDS.search(phrase):
        name, _, kind = phrase[: fields.start() + 1].rpartition(fields[1])
        soldier = Line(1, kind.strip(), name.strip())
        ask_meaning(number, phrase, "has several numbers", [(soldier, 1)], tally)
        return
    name = ""
    if label := _label(phrase, alone=alone):
        phrase = phrase[label.end() :]
        if alone and not label["names"] and ARTICLE.match(phrase) and not _DIGIT.search(phrase):
            doubt = _SENTENCE_DOUBT
        if alone and label["names"]:
            name = label["label"].strip()
        else:
            tally.pass_over(number, label[0].strip(), "a title")
    if VAGUE.match(phrase) or count_in(phrase):
        raise Unclear(f"{quoted(phrase)} needs a count and a type, as in “40 spearmen”.")
    unit = unit_shape(phrase)
    if not unit or (cuts(phrase) and not _has_count(unit)):
        _read_countless(number, phrase, tally)
    elif _is_title(unit):
        tally.pass_over(number, phrase, "a title")
    elif counted := _BRACKETED.fullmatch(name):
        _read_counted_name(number, counted, unit, tally)
    else:
        _read_unit(number, unit, name, tally, doubt or _doubt(unit, alone=alone))


def _read_counted_name(number: int, name: re.Match[str], unit: re.Match[str], tally: Tally) -> None:
    """In "Guards (20): 2 sergeants", either number may be the count."""
    whole = Line(heads(name[2]), name[1])
    times, count = units(unit)
    if times * count == whole.count:
        _read_unit(number, unit, whole.type, tally, "")
    else:
        meanings = [(whole, 1), (Line(count, unit["type"], whole.type), times)]
        ask_meaning(number, f"{name[0]}: {unit[0]}", "has two numbers", meanings, tally)


def _has_count(unit: re.Match[str]) -> bool:
    """The number in "Wat the archer hp 9" belongs to the statistic."""
    if unit.re is not COUNT_LAST or unit["open"]:
        return True
    return unit["count"] in without_statistics(unit[0])


def _read_countless(number: int, phrase: str, tally: Tally) -> None:
    if _IN_BASES.search(phrase):
        raise _needs_heads(phrase)
    middle = _IN_THE_MIDDLE.search(without_statistics(phrase))
    if middle and (unit := COUNT_FIRST.fullmatch(middle[0])) and not TITLE.search(unit["type"]):
        meaning = Line(heads(unit["count"]), unit["type"]), 1
        ask_meaning(number, phrase, "has a number in the middle", [meaning], tally)
    else:
        tally.pass_over(number, phrase, "no count")


def _label(phrase: str, *, alone: bool) -> re.Match[str] | None:
    """What stands before a whole unit, as in "Left wing: 40 spearmen"."""
    label = _LABEL.match(phrase)
    if not label or not (unit := unit_shape(phrase[label.end() :])):
        return None
    if count_in(label["label"]):  # a total, as in "100 men: 60 spearmen, 40 archers"
        return label if not alone and unit.re is COUNT_FIRST and _LETTER.search(label[0]) else None
    if unit.re is COUNT_LAST:
        return label if unit["mark"] and _LETTER.match(unit["type"]) and ":" in label[0] else None
    whole = COUNT_LAST.fullmatch(phrase)
    if (whole and whole["type"] == label["label"].strip()) or count_in(unit[0]):
        return None
    counted = COUNT_FIRST.fullmatch(label["label"])
    return None if counted and (label["names"] or _DIGIT.match(phrase)) else label


def _is_title(unit: re.Match[str]) -> bool:
    """A title can hold what looks like a count: "Muster of 1204", "Three Rivers Garrison"."""
    if unit.re is COUNT_LAST:
        unsure = not set(unit["mark"] or "") & set(":=x×")
    else:
        unsure = not _DIGIT.search(unit["count"]) and unit["type"][0].isupper()
    return unsure and not unit["times"] and bool(TITLE.search(unit["type"]))


def _doubt(unit: re.Match[str], *, alone: bool) -> str:
    if unit.re is COUNT_LAST:
        bare = not unit["mark"] and not unit["open"]
        return "may give a level, not a count" if bare and _CLASS.search(unit["type"]) else ""
    kind = DESCRIBING_WORD.split(without_statistics(unit["type"]))[0]
    wordy = unit.re is ARTICLE and alone and len(kind.split()) > 3
    return _SENTENCE_DOUBT if wordy or _SENTENCE.search(kind.partition(" ")[2]) else ""


def _read_unit(number: int, unit: re.Match[str], name: str, tally: Tally, doubt: str) -> None:
    times, count = units(unit)
    kind = unit["type"].strip(' :,"')
    if unit.re is SIZE_LAST and name and _GROUP.fullmatch(kind):  # "Pikes: 3 units (16 men each)"
        kind, name = name, ""
    if not _LETTER.search(kind) or (_NO_SIZE.match(kind) and not unit["times"]):
        raise _needs_heads(unit[0])
    if unit.re is COUNT_LAST:
        # With nothing to mark the count, "Spearmen 6 400" may be two columns.
        unsure = kind + " " + unit["count"].partition(" ")[2] if not unit["mark"] else ""
        kind += unit["remark"] or ""
    else:
        unsure = kind = kind.removesuffix(" each")
    if len(kind) > MAX_NAME and (aside := _ASIDE.search(kind, 1)):
        tally.pass_over(number, kind[aside.start() :].strip(), "too long to keep in the type")
        kind = kind[: aside.start()]
    meanings: list[Meaning] = [(Line(count, kind, name), times)]
    if unit.re is SIZE_LAST and times > 1 and not _is_size_of_each(unit):
        doubt = "does not say if that is the size of each unit"
        meanings.append((Line(count, kind, name), 1))
    unsure = without_statistics(unsure)
    if other := NUMBER.search(unsure):
        if DESCRIBING_WORD.search(unsure, 0, other.start()):
            tally.pass_over(number, unsure[other.start() :], "kept as a description, not a unit")
        elif unit.re is COUNT_FIRST and (last := _last_number(kind)):
            doubt = "has two numbers"
            meanings = [(Line(count, last[0], name), times), (Line(last[1], last[0], name), 1)]
        else:
            raise Unclear(
                f"{quoted(unit[0])} has two numbers. "
                "Put a comma between units, and any other number in brackets."
            )
    elif unit.re is COUNT_FIRST and _is_multiple(unit) and (size := _BRACKETED.fullmatch(kind)):
        doubt = "may count units or heads"
        meanings.append((Line(heads(size[2]), size[1], name), count))
    if not (times and count):
        tally.pass_over(number, unit[0], "a count of 0")
    elif doubt:
        ask_meaning(number, unit[0], doubt, meanings, tally)
    else:
        tally.add(*meanings[0])


def _is_size_of_each(unit: re.Match[str]) -> bool:
    said_of = unit.string[: unit.start("count")].lower().endswith(" of ")
    return bool(unit["each"] or unit["before"] or said_of)


def _is_multiple(unit: re.Match[str]) -> bool:
    """In "3 x Billmen (16)", the sixteen may be their size or their price."""
    return unit.string[unit.end("count") : unit.start("type")].strip().lower() in ("x", "×")


def _last_number(kind: str) -> tuple[str, int] | None:
    last = COUNT_LAST.fullmatch(kind)
    if last and last["count"].isdecimal() and not _DIGIT.search(last["type"]):
        return last["type"], heads(last["count"])
    return None


def _needs_heads(phrase: str) -> Unclear:
    return Unclear(
        f"{quoted(phrase)} needs a count of heads and a type, "
        "as in “40 spearmen” or “5 units of 120 pikemen”."
    )
