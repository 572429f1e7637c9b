"""One thing that falls due, and what each kind of them provides. `due.py` lists the kinds."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

from campaign.models import Campaign
from campaign.models.ledger import LedgerRecord
from campaign.position import Point
from campaign.roster.purses import Share

MAX_SPAN = 1000  # days at once


class Due(NamedTuple):
    day: int
    kind: str
    subject: int  # the army, unit, domain or reminder; or a meeting's place, if it is at one
    text: str
    amount: int | Fraction = 0
    armies: tuple[int, ...] = ()  # that meet
    hidden: bool = False  # a sum of which the domain's players know nothing
    shares: Sequence[Share] = ()  # of a sum
    within: tuple[int, str] | None = None  # the army whose recoveries of one day are one line
    payer: int = 0  # the domain that pays the amount, where that is not the subject
    fixed: bool = False  # it has no box, though its kind has
    leg: int = 0  # of a march, from the one that the army is on
    friendly: bool = False  # those who meet are all allies
    point: Point = ()  # of a meeting on a road, and of an arrival that it holds up
    of: str = ""  # what tells it from others of its kind, subject and day
    warning: bool = False  # time can stop there, though no armies meet

    @property
    def key(self) -> str:
        ending = "-hidden" * self.hidden + (self.of and f"-{self.of}")
        return f"{self.kind}-{self.subject}-{self.day}{ending}"

    @property
    def can_stop(self) -> bool:
        return bool(self.armies) or self.warning


class DueKind(Protocol):
    NAME: str
    BOX: str  # what the preview lets the referee change: "day", "amount" or nothing
    ON_PAYDAY: bool  # the home page just says "Payday", and does not work it out

    def due(self, campaign: Campaign, end: int) -> Iterable[Due]:
        """From tomorrow, at least until the day `end`. What was put off comes up tomorrow."""

    def changed(self, campaign: Campaign, line: Due, typed: str) -> Due:
        """By what was typed in its box. It may raise ValidationError."""

    def records(self, lines: Sequence[Due], end: int) -> Iterable[LedgerRecord]:
        """What to post for the lines that were kept."""
