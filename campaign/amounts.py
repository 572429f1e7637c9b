"""Exact amounts, such as a combat value of 6, a multiplier of 1.5 or a CR of 1/3."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

from campaign.display.words import number

MAX_AMOUNT = 10_000
MAX_MONEY = 10**11
LEAST_MULTIPLIER, MOST_MULTIPLIER = Fraction(1, 100), 100

TOO_FINE = "Use at most four decimal places, or a fraction no finer than 1/99."

_STORED = re.compile(r"[0-9]{1,200}(/[1-9][0-9]{0,199})?")
_TYPED = re.compile(r"(?:[0-9]{1,9} )?[0-9]{1,9}/[1-9][0-9]{0,8}|[0-9]{0,12}\.?[0-9]{1,20}")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+([. ].+)?")


@lru_cache(maxsize=1024)
def stored_amount(text: str) -> Fraction:
    # Fraction alone would take minutes over "1e999999999".
    if not _STORED.fullmatch(text):
        raise ValueError("Expected an amount such as 6 or 3/2")
    return Fraction(text)


def typed_amount(
    text: str, least: Fraction | int = 0, most: Fraction | int = MAX_AMOUNT
) -> Fraction:
    sign, text = (
        -1 if text.strip().startswith(("-", "−")) else 1,
        re.sub(r"^[-−+] ?", "", text.strip()),
    )
    text = text.replace(",", "" if _THOUSANDS.fullmatch(text) else ".")
    match = _TYPED.fullmatch(text)
    amount = sign * sum(map(Fraction, text.split()), Fraction(0)) if match else None
    if amount is None or not least <= amount <= most:
        raise ValidationError(f"Type a number from {number(least)} to {number(most)}.")
    if too_fine(amount):
        raise ValidationError(TOO_FINE)
    return amount


def too_fine(amount: Fraction) -> bool:
    """The sums of finer amounts would grow too long to store."""
    return amount.denominator > 99 and 10_000 % amount.denominator != 0


class AmountInput(forms.CharField):
    def __init__(
        self, least: Fraction | int = 0, most: Fraction | int = MAX_AMOUNT, **options: Any
    ) -> None:
        self.least, self.most = least, most
        options.pop("max_length", None)
        options["widget"] = forms.TextInput({"class": "short"})
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return number(value) if isinstance(value, Fraction) else value

    def clean(self, value: Any) -> Fraction | None:
        text = super().clean(value)
        if isinstance(self.initial, Fraction) and text == number(self.initial):
            return self.initial  # a sheet can bring in a finer amount than can be typed
        return typed_amount(text, self.least, self.most) if text else None


class AmountField(models.Field):
    """Stored as text, since no database has exact thirds."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def from_db_value(self, value: str | None, *_: Any) -> Fraction | None:
        return None if value is None else stored_amount(value)

    def get_prep_value(self, value: Fraction | int | None) -> str | None:
        return None if value is None else str(value)

    def formfield(self, *args: Any, **options: Any) -> Any:
        return super().formfield(**{"form_class": AmountInput, **options})
