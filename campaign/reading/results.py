"""What comes of reading a roster."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from campaign.display.words import MAX_NAME, shortened

from .limits import MAX_LINES, MAX_PROBLEMS, MAX_ROWS, TOO_LONG
from .line import Line
from .own_headings import Keeping
from .text import quoted


@dataclass(frozen=True)
class PassedOver:
    line: int
    text: str
    why: str


@dataclass(frozen=True)
class Question:
    """Something that only the referee can settle. Each option is an answer and its label."""

    key: str  # the same for as long as the text that it is about stays the same
    prompt: str
    options: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Reading:
    lines: tuple[Line, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    problems: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()  # answered ones too; the others are also problems
    unasked: tuple[str, ...] = ()  # the problems that no question about a line settles


class UnreadableFile(ValueError):
    """An upload that cannot be read. The message tells the referee what to do."""


class Unclear(Exception):
    """One line cannot be read without guessing. The others still are."""


class Unanswered(Unclear):
    """It is asked about too, for a page that can show questions."""


class TooMuch(Exception):
    """The roster is past a limit, and none of it is read."""


@dataclass
class Tally:
    """A reading under way."""

    answers: Mapping[str, str]
    keeping: Keeping | None = None
    lines: list[Line] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)  # of the problems
    steps: int = 0
    sheets: list[tuple[str, int]] = field(default_factory=list)  # each with its first unit's place

    def step(self) -> None:
        """Count one comma, remark or problem, so that text which is no roster ends soon."""
        self.steps += 1
        if self.steps > MAX_LINES:
            raise TooMuch(TOO_LONG)

    def ask(self, question: Question) -> str | None:
        """The referee's answer, if there is one yet."""
        self.questions[question.key] = question
        answer = self.answers.get(question.key)
        return answer if answer in dict(question.options) else None

    def add(self, line: Line, times: int = 1) -> None:
        for text in (line.type, line.name, line.army, line.domain):
            if len(text) > MAX_NAME:
                raise Unclear(f"{quoted(text)} is over {MAX_NAME} characters long. Shorten it.")
        if len(self.lines) + times > MAX_ROWS:
            raise TooMuch(f"This is more than {MAX_ROWS:,} units. Split it into parts.")
        self.lines += [line] * times

    def begin_sheet(self, name: str) -> None:
        if not self.sheets or self.sheets[-1][0] != name:
            self.sheets.append((name, len(self.lines)))

    def name_armies(self) -> None:
        """Where several sheets have units and name no army, each sheet is one."""
        ends = [start for _, start in self.sheets[1:]] + [len(self.lines)]
        armies = [
            (name[:MAX_NAME], slice(start, end))
            for (name, start), end in zip(self.sheets, ends, strict=False)
            if name and start < end and not any(line.army for line in self.lines[start:end])
        ]
        for name, part in armies if len(armies) > 1 else ():
            self.lines[part] = [replace(line, army=name) for line in self.lines[part]]

    def pass_over(self, number: int, text: str, why: str) -> None:
        self.step()
        self.passed_over.append(PassedOver(number, shortened(text, 2 * MAX_NAME), why))

    @contextmanager
    def on_line(self, number: int) -> Iterator[None]:
        try:
            yield
        except Unclear as problem:
            self.step()
            self.problems.append(f"Line {number}: {problem}")
            if isinstance(problem, Unanswered):
                self.asked.add(self.problems[-1])

    def reading(self) -> Reading:
        return Reading(
            tuple(self.lines),
            tuple(sorted(self.passed_over, key=lambda passed: passed.line)),
            _the_first(self.problems),
            tuple(self.questions.values()),
            _the_first([each for each in self.problems if each not in self.asked]),
        )


def _the_first(problems: list[str]) -> tuple[str, ...]:
    more = len(problems) - MAX_PROBLEMS
    return (*problems[:MAX_PROBLEMS], *([f"And {more:,} more."] if more > 0 else []))
