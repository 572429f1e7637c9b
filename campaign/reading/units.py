"""The units in one line: "34 medium infantry and 12 archers", "Crossbowmen: 30"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from campaign.display.words import MAX_NAME

from .accounting import (
    first_words,
    loose_numbers,
    without_its_number,
)
from .doubts import Meaning, Setting, ask_about
from .limits import MAX_PHRASE
from .line import Line
from .numbers import count_in, heads, units
from .phrases import phrases
from .results import Tally, Unclear
from .shapes import ARTICLE, ASIDE, COUNT_FIRST, COUNT_LAST, LABEL, SIZE_LAST, manner, unit_shape
from .statistics import cuts, without_statistics
from .text import quoted
from .unsure_counts import EACH, HOW_MANY, SENTENCE_DOUBT, doubt_after, doubt_of
from .words import (
    BASES,
    GROUPS,
    HEADS,
    TITLE,
    TOTAL,
    VAGUE,
    pattern,
)

_TWO_NUMBERS = "has two numbers"
_FIELDS = pattern(r"[^\W\d_] ?([:/;|]) ?\d++ ?\1 ?\d")
_NO_SIZE = pattern(rf"{GROUPS} of\b|{BASES}")
_BASES_OF = pattern(rf"\d+ {BASES} \w")
_GROUP = pattern(GROUPS)
_IN_STANDS = pattern(r"\b(?:base|stand)s of\b")
_KINDS = pattern(r" ?[/&] ?|,? and |, ")
_SIZE = pattern(rf"(?:\(| of )(\d{{1,6}})(?:\)|$| {HEADS})")
_BRACKETED = re.compile(r"(.+?) ?\((\d+)\)")
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")


def read_units(number: int, text: str, tally: Tally, doubt: str = "", subject: str = "") -> None:
    """`doubt` is why the lines around this one make it unsure that it is a unit."""
    found = list(phrases(text.removesuffix(".").removesuffix("!"), tally))
    for at, phrase in enumerate(found):
        with tally.on_line(number):
            unsure = doubt or (doubt_after(found[0], found[at - 1], phrase) if at else "")
            about = first_words(phrase.text[:MAX_PHRASE]) if at or not subject else subject
            alone = len(found) == 1
            whole = text if alone and len(text) <= MAX_PHRASE else ""
            setting = Setting(number, unsure, alone, whole, about, phrase.statistics)
            if phrase.text:
                _read_phrase(phrase.text, setting, tally)
            elif _BASES_OF.match(phrase.statistics):
                raise _needs_heads(phrase.statistics)
            if phrase.statistics:
                tally.pass_over(number, phrase.statistics, "not a count")


def _read_phrase(phrase: str, setting: Setting, tally: Tally) -> None:
    number, alone = setting.number, setting.alone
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
        ask_about(
            phrase, "has several numbers", [[(soldier, 1)]], setting, tally, each_number=False
        )
        return
    name = ""
    if label := _label(phrase, alone=alone):
        phrase = phrase[label.end() :]
        setting = setting._replace(subject=first_words(phrase))
        if alone and not label["names"] and ARTICLE.match(phrase) and not _DIGIT.search(phrase):
            setting = setting._replace(doubt=SENTENCE_DOUBT)
        if alone and label["names"]:
            name = label["label"].strip()
        else:
            tally.pass_over(number, label[0].strip(), "a title")
    if VAGUE.match(phrase) or count_in(phrase):
        raise Unclear(f"{quoted(phrase)} needs a count and a type, as in “40 spearmen”.")
    unit = unit_shape(phrase)
    if not unit or (cuts(phrase) and not _has_count(unit)):
        if loose_numbers(phrase):
            ask_about(phrase, "has a number that may be its count", [], setting, tally)
        else:
            tally.pass_over(number, phrase, "no count")
    elif _is_title(unit):
        tally.pass_over(number, phrase, "a title")
    elif counted := _BRACKETED.fullmatch(name):
        _read_counted_name(counted, unit, setting, tally)
    else:
        _read_unit(unit, name, setting, tally)


def _read_counted_name(
    name: re.Match[str], unit: re.Match[str], setting: Setting, tally: Tally
) -> None:
    """In "Guards (20): 2 sergeants", either number may be the count."""
    whole = Line(heads(name[2]), name[1])
    times, count = units(unit)
    if times * count == whole.count:
        _read_unit(unit, whole.type, setting, tally)
    else:
        meanings: list[Meaning] = [[(whole, 1)], [(Line(count, unit["type"], whole.type), times)]]
        ask_about(f"{name[0]}: {unit[0]}", _TWO_NUMBERS, meanings, setting, tally)


def _has_count(unit: re.Match[str]) -> bool:
    """The number in "Wat the archer hp 9" belongs to the statistic."""
    if unit.re is not COUNT_LAST or unit["open"]:
        return True
    return unit["count"] in without_statistics(unit[0])


def _label(phrase: str, *, alone: bool) -> re.Match[str] | None:
    """What stands before a whole unit, as in "Left wing: 40 spearmen"."""
    label = LABEL.match(phrase)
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
    """A title can begin with what looks like a count: "Three Rivers Garrison"."""
    if unit.re is COUNT_LAST or unit["times"] or _DIGIT.search(unit["count"]):
        return False
    return unit["type"][0].isupper() and bool(TITLE.search(unit["type"]))


def _read_unit(unit: re.Match[str], name: str, setting: Setting, tally: Tally) -> None:
    times, count = units(unit)
    kind, doubt = unit["type"].strip(' :,"'), setting.doubt or doubt_of(unit, setting)
    if unit.re is SIZE_LAST and name and _GROUP.fullmatch(kind):  # "Pikes: 3 units (16 men each)"
        kind, name = name, ""
    if not _LETTER.search(kind) or (_NO_SIZE.match(kind) and not unit["times"]):
        raise _needs_heads(unit[0])
    rest = [without_its_number(name), without_its_number(kind), setting.statistics]
    if unit.re is COUNT_LAST:
        # With nothing to mark the count, "Spearmen 6 400" may be two columns.
        rest += [unit["remark"] or "", "" if unit["mark"] else unit["count"].partition(" ")[2]]
        if manner(unit) == " " and doubt and kind.startswith(setting.subject):
            kind = setting.subject
        kind += unit["remark"] or ""
    if len(kind) > MAX_NAME and (aside := ASIDE.search(kind, 1)):
        tally.pass_over(
            setting.number, kind[aside.start() :].strip(), "too long to keep in the type"
        )
        kind = kind[: aside.start()]
    if loose := loose_numbers(" ; ".join(rest), times * count):
        doubt = _TWO_NUMBERS if len(loose) == 1 else "has several numbers"
        kind = first_words(kind) if loose_numbers(kind) else kind
    meanings: list[Meaning] = [[(Line(count, kind, name), times)]]
    if unit.re is SIZE_LAST and times > 1 and not _is_size_of_each(unit):
        doubt = "does not say if that is the size of each unit"
        meanings.append([(Line(count, kind, name), 1)])
    elif times > 1 and _IN_STANDS.search(unit[0]):
        doubt = "may be one unit or several"
        meanings.insert(0, [(Line(heads(str(times * count)), kind, name), 1)])
    elif not unit["times"] and EACH.search(unit[0]) and len(kinds := _KINDS.split(kind)) > 1:
        meanings.append([(Line(count, each, name), 1) for each in kinds])
    elif unit.re is COUNT_FIRST and not unit["times"] and (size := _SIZE.search(unit["type"])):
        meanings += [[(Line(heads(size[1]), kind, name), count)]] if loose else []
    if not (times and count):
        tally.pass_over(setting.number, unit[0], "a count of 0")
    elif doubt:
        ask_about(unit[0], doubt, meanings, setting, tally, each_number=bool(loose))
    else:
        tally.add(Line(count, kind, name), times)


def add_row(number: int, cells: Sequence[str], line: Line, times: int, tally: Tally) -> None:
    """A row with no headings above it may be a typed line that happens to have commas or gaps."""
    words = (c for c in cells if c != line.name and not count_in(c))
    rest = " ; ".join(map(without_its_number, words))[:MAX_PHRASE]
    each = times == 1 and any(count_in(cell) and EACH.search(cell) for cell in cells)
    if each or cuts(line.type) or loose_numbers(rest, line.count * times):
        text = ", ".join(cells)[:MAX_PHRASE]
        kind = first_words(text) if loose_numbers(line.type) or cuts(line.type) else line.type
        setting = Setting(number, "", True, text, kind, "")
        doubt = HOW_MANY if each else _TWO_NUMBERS
        ask_about(text, doubt, [[(replace(line, type=kind), times)]], setting, tally)
    else:
        tally.add(line, times)


def _is_size_of_each(unit: re.Match[str]) -> bool:
    said_of = unit.string[: unit.start("count")].lower().endswith(" of ")
    return bool(unit["each"] or unit["before"] or said_of)


def _needs_heads(phrase: str) -> Unclear:
    return Unclear(
        f"{quoted(phrase)} needs a count of heads and a type, "
        "as in “40 spearmen” or “5 units of 120 pikemen”."
    )
