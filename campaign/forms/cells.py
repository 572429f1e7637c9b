"""A panel's boxes for the campaign's own columns."""

from fractions import Fraction
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campaign.amounts import MAX_MONEY, signed_amount, typed_amount
from campaign.display.words import number
from campaign.fields.own import shifted
from campaign.fields.table import Field


class CellInput(forms.CharField):
    """What is left alone is not checked, since a column of words may have become numbers."""

    def __init__(self, field: Field, held: str) -> None:
        self.box = field.kind.box()
        super().__init__(label=field.label, initial=held, required=False, widget=self.box.widget)

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        return text if text == self.initial else self.box.clean(text)


class StoreInput(CellInput):
    """A number with a sign is a rise or a fall, and is given as an amount."""

    def __init__(self, field: Field, held: str) -> None:
        super().__init__(field, held)
        self.help_text = "Type what it holds, or +200 or -50."
        self.widget.attrs["class"] = "short store"

    @staticmethod
    def is_change(typed: str) -> bool:
        return typed.startswith(("+", "-", "−"))

    def clean(self, value: Any) -> str | Fraction:
        text = forms.CharField.clean(self, value)
        if self.is_change(added := text.removeprefix(self.initial).strip()):  # as in 1,000+200
            text = added
        if text == self.initial or not self.is_change(text):
            return str(super().clean(text))
        by = typed_amount(text, -MAX_MONEY, MAX_MONEY)
        if (held := signed_amount(self.initial)) is None:
            return number(max(by, Fraction(0)))
        if held + by > MAX_MONEY:
            raise ValidationError(f"It can hold at most {MAX_MONEY:,}.")
        return by if shifted(self.initial, by) != self.initial else str(self.initial)
