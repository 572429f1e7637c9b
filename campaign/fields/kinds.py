"""The kinds of value that a field can hold."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from django import forms

from campaign import hiding, pins
from campaign.amounts import MAX_AMOUNT, AmountInput, FigureInput, WholeNumber, stored_amount
from campaign.display.prose import MAX_PROSE
from campaign.display.words import MAX_NAME, number, shortened


@dataclass(frozen=True)
class Words:
    most: int = MAX_NAME
    blank: ClassVar[str] = ""

    def from_text(self, text: str) -> str:
        if len(text) > self.most:
            raise ValueError("Too long")
        return text

    def box(self) -> forms.Field:
        return forms.CharField(max_length=self.most, required=False)

    def in_box(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class Prose(Words):
    """It can have several lines."""

    most: int = MAX_PROSE


@dataclass(frozen=True)
class Figure(Words):
    """A number in a campaign's own column. It is kept as text, so that the column can be words."""

    def box(self) -> forms.Field:
        return FigureInput(max_length=self.most, required=False)


@dataclass(frozen=True)
class Spot(Words):
    """A place's pin, as `campaign.pins` writes it."""

    def from_text(self, text: str) -> str:
        return pins.as_text(*pins.from_text(text))


@dataclass(frozen=True)
class Amount:
    most: int = MAX_AMOUNT
    blank: ClassVar[None] = None

    def from_text(self, text: str) -> Fraction | int | None:
        if text and stored_amount(text) > self.most:
            raise ValueError("Too great")
        return stored_amount(text) if text else None

    def box(self) -> forms.Field:
        return AmountInput(0, self.most, required=False)

    def in_box(self, value: Fraction | int | None) -> str:
        return "" if value is None else number(value)


@dataclass(frozen=True)
class Whole(Amount):
    def from_text(self, text: str) -> int | None:
        return int(text) if super().from_text(text) is not None else None

    def box(self) -> forms.Field:
        return WholeNumber(0, self.most, required=False)


@dataclass(frozen=True)
class Tick:
    blank: ClassVar[bool] = False

    def from_text(self, text: str) -> bool:
        return bool(text)

    def box(self) -> forms.Field:
        return forms.BooleanField(required=False)

    def in_box(self, value: bool) -> bool:
        return value


@dataclass(frozen=True)
class Secrecy(Tick):
    """Ticked, it is hidden from everybody. It can also be hidden from all but some."""

    def from_text(self, text: str) -> Any:
        return hiding.from_text(text)


Kind = Words | Amount | Tick


def to_text(value: object) -> str:
    """As the ledger stores it. `from_text` reads it back, or raises ValueError."""
    if isinstance(value, tuple):
        return hiding.as_text(value)
    return "" if value is None or value is False else str(value)


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "known to some"
    if value is None or value == "":
        return "none"
    return shortened(value, 100) if isinstance(value, str) else number(value)


def change(what: str, was: object, now: object) -> str:
    return f"{what} {shown(was)} → {shown(now)}"
