"""Short lists that a referee types: "high ground 1.2, night 0.8" or "Wulfwaru 7, Osric 9"."""

import re
from fractions import Fraction
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campaign.amounts import typed_amount
from campaign.forms.roster import LEAST_MULTIPLIER, MOST_MULTIPLIER
from campaign.models.campaigns import MAX_NAME
from campaign.words import number, shortened
from rules.forces import Modifier

MAX_MODIFIERS = 12
RANGES: dict[str, tuple[Fraction | int, int]] = {
    "12d20": (LEAST_MULTIPLIER, MOST_MULTIPLIER),
    "attrition": (0, 1_000_000),
}

_BETWEEN = re.compile(r"[;\r\n]|,(?![0-9])")
_FIGURE = r"[×x*+]? ?(-?[0-9.,/]*[0-9])[×x]?"
_FIGURE_LAST = re.compile(rf"(?:(.*?)[ :(]+)??(?:dodge:? )?{_FIGURE}\)?", re.IGNORECASE)
_FIGURE_FIRST = re.compile(rf"{_FIGURE} (.*)")


def named_figures(text: str) -> list[tuple[str, str]]:
    """Each item's name, and its number as typed, which may be missing."""
    items = []
    for item in filter(None, (" ".join(part.split()) for part in _BETWEEN.split(text))):
        if len(item) > MAX_NAME:
            raise ValidationError(f"“{shortened(item, 30)}” is too long. Put commas between them.")
        if match := _FIGURE_LAST.fullmatch(item):
            items.append((match[1] or "", match[2]))
        elif match := _FIGURE_FIRST.fullmatch(item):
            items.append((match[2], match[1]))
        else:
            items.append((item, ""))
    return items


class ModifiersField(forms.CharField):
    def __init__(self, system: str, **options: Any) -> None:
        self.system = system
        self.example = "hill 1.2, night 0.8" if system == "12d20" else "war drums 10"
        widget = forms.TextInput({"placeholder": self.example})
        super().__init__(required=False, max_length=1000, widget=widget, **options)

    def clean(self, value: Any) -> list[Modifier]:
        modifiers = []
        for name, figure in named_figures(super().clean(value)):
            if not figure:
                raise ValidationError(f"Give “{name}” a number, as in “{self.example}”.")
            amount = typed_amount(figure, *RANGES[self.system])
            modifiers.append(Modifier(name or "Situation", amount))
        if len(modifiers) > MAX_MODIFIERS:
            raise ValidationError(f"List at most {MAX_MODIFIERS}.")
        return modifiers


def as_typed(modifiers: list[Modifier]) -> str:
    return "; ".join(f"{each.name} {plain(each.amount)}" for each in modifiers)


def plain(amount: Fraction) -> str:
    """An amount with no space in it, so that it reads back from a list."""
    return str(amount) if " " in number(amount) else number(amount)
