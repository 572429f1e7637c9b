"""Asking how a line is meant, where it can be read in more than one way."""

from collections.abc import Sequence
from hashlib import sha256

from campaign.display.words import MAX_NAME, shortened

from .limits import MAX_QUESTIONS
from .line import Line
from .results import Question, Tally, Unclear
from .text import quoted

# A unit, and how many there are like it.
Meaning = tuple[Line, int]

_LEAVE_OUT = "none"


def ask_meaning(
    number: int, text: str, doubt: str, meanings: Sequence[Meaning], tally: Tally
) -> None:
    """Take the meaning that the referee chose. Until there is one, the line is a problem."""
    offered = {
        f"{times}x{line.count}": (line, times) for line, times in meanings if line.count and times
    }
    options = [(answer, _label(*meaning)) for answer, meaning in offered.items()]
    question = Question(
        sha256(text.encode(errors="replace")).hexdigest()[:16],
        f"How is {quoted(text)} meant?",
        (*options, (_LEAVE_OUT, "Not a unit: leave it out")),
    )
    answer = tally.ask(question) if len(tally.questions) < MAX_QUESTIONS else None
    if answer is None:
        raise Unclear(
            f"{quoted(text)} {doubt}. Write a unit as “40 spearmen”, with any other number "
            "in brackets, or begin the line with “# ” to leave it out."
        )
    if answer == _LEAVE_OUT:
        tally.pass_over(number, text, "you left it out")
    else:
        tally.add(*offered[answer])


def _label(line: Line, times: int) -> str:
    units = "One unit" if times == 1 else f"{times:,} units"
    return f"{units} of {line.count:,} {shortened(line.type, MAX_NAME)}"
