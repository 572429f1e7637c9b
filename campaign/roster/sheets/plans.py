"""What an import is to do with each row, army, domain and type, and what it must ask first."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from campaign.display.words import listed
from campaign.fields.kinds import shown
from campaign.hiding import Hidden, inside, shows_more
from campaign.models import Army, Character, Domain, Place, UnitType
from campaign.reading import Line, Question
from campaign.roster.revising import UnitRow
from campaign.roster.sheets.present import plain

NEW = "new"  # an answer: it is none of those on the rosters


@dataclass(frozen=True)
class Choices:
    """The referee's. The army and domain are for rows that name none."""

    army: int | None = None
    new_army: str = ""
    new_domain: str = ""
    adding: bool = False  # every row is a new unit
    whole_wages: bool = False  # a wage is the unit's, not one head's
    answers: Mapping[str, str] = field(default_factory=dict)
    rest_new: bool = False  # answers every question that is left
    reveal: bool = False
    dropped: Collection[str] = ()  # the absent units to archive, by id
    drop_all: bool = False


@dataclass(eq=False)
class DomainPlan:
    domain: Domain  # here and below, one that is new has no pk
    amended: dict[str, Any] = field(default_factory=dict)

    @property
    def hidden(self) -> Hidden:
        """As it is to be."""
        hidden: Hidden = self.amended.get("hidden", self.domain.hidden)
        return hidden


@dataclass(eq=False)
class TypePlan:
    """One way that a type is written, and the campaign's type that it resembles."""

    tag: str
    line: Line
    like: UnitType | None
    type: UnitType
    settled: bool
    suggested: str = ""
    amended: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class ArmyPlan:
    army: Army
    domain: DomainPlan
    rows: list["RowPlan"] = field(default_factory=list)
    amended: dict[str, Any] = field(default_factory=dict)
    commander: Character | None = None
    appoints: bool = False
    place: Place | None = None
    moves: bool = False
    absent: list[UnitRow] = field(default_factory=list)
    unseen: list[UnitRow] = field(default_factory=list)  # its download never had them
    order: list["RowPlan | UnitRow"] = field(default_factory=list)  # if it changes
    told: list[str] = field(default_factory=list)

    @property
    def secret(self) -> Hidden:
        """As it is to be."""
        return inside(self.amended.get("hidden", self.army.hidden), self.domain.hidden)

    @property
    def units(self) -> list["RowPlan"]:
        return [row for row in self.rows if row.line.type]


@dataclass(eq=False)
class RowPlan:
    line: Line
    source: UnitRow | None = None  # the unit whose id it bears, even as a copy
    was: UnitRow | None = None
    unsure: bool = False
    army: ArmyPlan = field(init=False)
    type: TypePlan = field(init=False)
    now: UnitRow = field(init=False)  # but for its army and type, which may not be saved yet
    told: list[str] = field(default_factory=list)


def tag(*content: object) -> str:
    """Names a choice by what it is about, so that it outlasts edits to the rest of the text."""
    return sha256(repr(content).encode()).hexdigest()[:12]


@dataclass
class Findings:
    """What the preview must say or ask."""

    choices: Choices
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # confirming the import overrules them
    questions: dict[str, Question] = field(default_factory=dict)
    may_be_new: int = 0  # of them
    unanswered: set[str] = field(default_factory=set)
    secrets: list[str] = field(default_factory=list)  # better known in the file than now

    def ask(
        self, key: str, prompt: str, options: dict[str, str], or_new: bool = True
    ) -> str | None:
        """Unless `or_new`, it must have an answer of its own."""
        self.may_be_new += or_new
        self.questions.setdefault(key, Question(key, prompt, tuple(options.items())))
        if (answer := self.choices.answers.get(key)) in options:
            return answer
        if or_new and self.choices.rest_new:
            return NEW
        self.unanswered.add(key)
        return None

    def hidden(self, name: str, was: Hidden, said: Hidden | None) -> Hidden:
        """A file may be older than a secret, so it shows nothing unless the referee agrees."""
        if said is None:
            return was
        if shows_more(was, said):
            self.secrets.append(name)
            return said if self.choices.reveal else inside(said, was)
        return said

    def agreed(self, owner: str, what: str, values: Iterable[Any]) -> Any:
        """The one value that the rows give, if any."""
        distinct: dict[object, Any] = {}
        for value in values:
            distinct.setdefault(plain(value) if isinstance(value, str) else value, value)
        if len(distinct) > 1:
            some = listed(f"“{shown(value)}”" for value in list(distinct.values())[:4])
            self.problems.append(
                f"The rows of {owner} disagree about {what}: {some}. Leave only the right one."
            )
        return next(iter(distinct.values()), None)
