"""Exact amounts, such as a combat value of 6, a multiplier of 1.5 or a CR of 1/3."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

from campaign.display.words import number
from rules.values import MAX_HEADS

MAX_AMOUNT = 10_000
MAX_MONEY = 10**11
LEAST_MULTIPLIER, MOST_MULTIPLIER = Fraction(1, 100), 100

TOO_FINE = "Use at most four decimal places, or a fraction no finer than 1/99."

_STORED = re.compile(r"[0-9]{1,200}(/[1-9][0-9]{0,199})?")
_GROUPED = re.compile(r"([1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_DECIMAL = re.compile(r"(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[-+]\d\d?)?")  # 1E+06, from Excel
_FRACTION = re.compile(r"(?:(\d[\d,]*) )?(\d+) ?[/⁄] ?(\d+)")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_PRICE = re.compile(
    r"([$£€]?) ?(.*?[\d¼-¾⅐-⅞]) ?([^\W\d_]{1,20}\.?)?(?: each| (?:a|per) head)?", re.IGNORECASE
)
# 1,200 or 1.200: twelve hundred in one country, one and a fifth in the next.
EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


@lru_cache(maxsize=1024)
def stored_amount(text: str) -> Fraction:
    # Fraction alone would take minutes over "1e999999999".
    if not _STORED.fullmatch(text):
        raise ValueError("Expected an amount such as 6 or 3/2")
    return Fraction(text)


def amount_in(written: str) -> Fraction | None:
    """The number, however it is written, or None. 1,200 is twelve hundred, and 1.200 is 1.2."""
    if len(written) > 80:
        return None
    text = _VULGAR.sub(lambda part: " " + unicodedata.normalize("NFKC", part[0]), written)
    text = " ".join(text.lower().split())
    if parts := _FRACTION.fullmatch(text):
        whole = amount_in(parts[1] or "0")
        if whole is None or whole.denominator != 1 or not int(parts[3]):
            return None
        return whole + Fraction(int(parts[2]), int(parts[3]))
    decimal = _DECIMAL.fullmatch(text)
    if (grouped := _GROUPED.fullmatch(text)) and not (decimal and "." in text):
        return Fraction(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    return Fraction(text.replace(",", ".")) if decimal else None


@lru_cache(maxsize=1024)
def signed_amount(text: str) -> Fraction | None:
    size = amount_in(re.sub(r"^[-−+] ?", "", text.strip()))
    return -size if size and text.strip().startswith(("-", "−")) else size


def counted_amount(text: str) -> Fraction | None:
    """What is counted is whole, so 1.200 is twelve hundred of them, and 40/20 is no count."""
    if "/" in text:
        return None
    return amount_in(text.replace(".", "") if EITHER_WAY.fullmatch(text) else text)


def whole_in(written: str) -> int | None:
    """The whole number, as in "1 200", "7.0" or "−2", or None."""
    text = written.strip()
    size = counted_amount(re.sub(r"^[-−+] ?", "", text))
    if size is None or size.denominator != 1:
        return None
    return -int(size) if text.startswith(("-", "−")) else int(size)


def priced(text: str) -> tuple[str, str]:
    """A sum of money as its figure and any coin: "2 gp each" is "2" and "gp"."""
    price = _PRICE.fullmatch(text) if len(text) <= 80 else None
    coin = (price[3] or "").lower() if price else ""
    coin = "" if coin == "each" else coin
    return (price[2], price[1] or coin) if price and not (price[1] and coin) else (text, "")


def same_coin(one: str, other: str) -> bool:
    return len({each.casefold().rstrip(".").removesuffix("s") for each in (one, other)}) == 1


def typed_amount(
    text: str, least: Fraction | int = 0, most: Fraction | int = MAX_AMOUNT, coin: str = ""
) -> Fraction:
    """With `coin` it is a sum of money, which may name that coin and no other."""
    if coin:
        text, named = priced(text.casefold().removesuffix(f" {coin.casefold()}"))
        if named and not same_coin(named, coin):
            raise ValidationError(f"Type it in {coin}, not “{named}”.")
    amount = signed_amount(text)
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
        self,
        least: Fraction | int = 0,
        most: Fraction | int = MAX_AMOUNT,
        coin: str = "",
        **options: Any,
    ) -> None:
        self.least, self.most, self.coin = least, most, coin
        options.pop("max_length", None)
        options["widget"] = forms.TextInput({"class": "short"})
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return number(value) if isinstance(value, Fraction) else value

    def clean(self, value: Any) -> Fraction | None:
        text = super().clean(value)
        if isinstance(self.initial, Fraction) and text == number(self.initial):
            return self.initial  # a sheet can bring in a finer amount than can be typed
        return typed_amount(text, self.least, self.most, self.coin) if text else None


class FigureInput(forms.CharField):
    """Any number, as the text that shows it."""

    widget = forms.TextInput({"class": "short"})

    def clean(self, value: Any) -> str:
        text = super().clean(value)
        return number(typed_amount(text, -MAX_MONEY, MAX_MONEY)) if text else ""


class WholeNumber(forms.IntegerField):
    """Takes 1,200 and 1 200 as well as 1200."""

    def __init__(self, least: int = 0, most: int = MAX_HEADS, **options: Any) -> None:
        words = f"Type a whole number from {least:,} to {most:,}."
        options["error_messages"] = dict.fromkeys(("invalid", "min_value", "max_value"), words)
        options["widget"] = forms.TextInput({"class": "short", "inputmode": "numeric"})
        if least < 0:
            del options["widget"].attrs["inputmode"]  # a phone's number pad has no minus
        super().__init__(min_value=least, max_value=most, **options)

    def to_python(self, value: Any) -> int | None:
        if isinstance(value, str) and (whole := whole_in(value)) is not None:
            return whole
        return super().to_python(value)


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
