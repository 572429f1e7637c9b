"""Asking how a line is meant, where it can be read in more than one way."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from campaign.display.words import MAX_NAME, shortened

from .accounting import each_as_the_count
from .limits import MAX_QUESTIONS
from .line import Line
from .results import Question, Tally, Unanswered, Unclear
from .text import quoted

# The units that a line would be.
Meaning = Sequence[tuple[Line, int]]  # each with how many there are like it

_LEAVE_OUT = "none"
_MOST_OPTIONS = 6


class Setting(NamedTuple):
    """What else is on a phrase's line."""

    number: int
    doubt: str  # why its surroundings make it unsure that it is a unit
    alone: bool
    whole: str  # the line, if the phrase is all of it
    subject: str  # its first words, if it begins the line
    statistics: str


def ask_about(
    phrase: str,
    doubt: str,
    meanings: list[Meaning],
    setting: Setting,
    tally: Tally,
    *,
    each_number: bool = True,
) -> None:
    """Besides these meanings, any loose number may be the count, or all of them."""
    text = setting.whole or ", ".join(filter(None, (phrase, setting.statistics)))
    lines = each_as_the_count(text, setting.subject) if each_number else []
    together = (
        [[(line, 1) for line in lines]] if 1 < len({u.type for u in lines}) == len(lines) else []
    )
    singly = [[(line, 1)] for line in lines]
    _ask_meaning(setting.number, text, doubt, [*meanings, *singly, *together], tally)


def ask_about_row(
    number: int, text: str, line: Line, times: int, others: Sequence[Line], tally: Tally
) -> None:
    """Its count has other numbers beside it, as in "500 (300 fit)"."""
    meanings = [[(replace(line, count=each.count), times)] for each in (line, *others)]
    _ask_meaning(number, text, "has more than one number for its count", meanings, tally)


def _ask_meaning(
    number: int, text: str, doubt: str, meanings: Sequence[Meaning], tally: Tally
) -> None:
    """Take the meaning that the referee chose. Until there is one, the line is a problem."""
    offered: dict[str, Meaning] = {}
    for meaning in meanings:
        if len(offered) < _MOST_OPTIONS and all(n and u.count and u.type for u, n in meaning):
            key = "+".join(f"{times}x{line.count}" for line, times in meaning)
            offered.setdefault(key, meaning)
    options = [(answer, _label(meaning)) for answer, meaning in offered.items()]
    question = Question(
        sha256(text.encode(errors="replace")).hexdigest()[:16],
        f"{quoted(text)} {doubt}. How is it meant?",
        (*options, (_LEAVE_OUT, "Not a unit: leave it out")),
    )
    answer = tally.ask(question) if len(tally.questions) < MAX_QUESTIONS else None
    if answer is None:
        raise (Unanswered if question.key in tally.questions else Unclear)(
            f"{quoted(text)} {doubt}. Write a unit as “40 spearmen”, with no other number, "
            "or begin the line with “# ” to leave it out."
        )
    if answer == _LEAVE_OUT:
        tally.pass_over(number, text, "you left it out")
    else:
        for line, times in offered[answer]:
            tally.add(line, times)


def _label(meaning: Meaning) -> str:
    units = sum(times for _, times in meaning)
    sizes = " and ".join(f"{line.count:,} {shortened(line.type, MAX_NAME)}" for line, _ in meaning)
    if len(meaning) > 1:
        return f"{units:,} units: {sizes}"
    return f"One unit of {sizes}" if units == 1 else f"{units:,} units of {sizes}"
