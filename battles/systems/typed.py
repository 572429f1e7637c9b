"""Short lists that a referee types: "high ground 1.2, night 0.8" or "Wulfwaru 7, Osric 9"."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from battles.systems.options import ModifierKind
from campaign.amounts import typed_amount
from campaign.display.words import MAX_NAME, number, shortened
from campaign.reading.items import list_items
from rules.forces import Modifier

MAX_MODIFIERS = 12

_FIGURE = r"[×x*+]? ?(-?[0-9.,/]*[0-9](?: [0-9]+/[0-9]+)?)[×x]?"
_FIGURE_LAST = re.compile(rf"(?:(.*?)[ :(]+)??(?:dodge:? )?{_FIGURE}\)?", re.IGNORECASE)
_FIGURE_FIRST = re.compile(rf"{_FIGURE} (.*)")
_ANOTHER_FIGURE = re.compile(r"(?:^| )[0-9][0-9.,/]* \S")


def _short(item: str) -> str:
    if len(item) > MAX_NAME:
        raise ValidationError(f"“{shortened(item, 30)}” is too long. Put commas between them.")
    return item


def _named_figure(item: str) -> tuple[str, str]:
    if match := _FIGURE_LAST.fullmatch(_short(item)):
        return match[1] or "", match[2]
    if match := _FIGURE_FIRST.fullmatch(item):
        return match[2], match[1]
    return item, ""


def named_figures(text: str, need_figures: bool = False) -> list[tuple[str, str]]:
    """Each item's name, and its number as typed, which may be missing."""
    items = list_items(text, lambda item: not need_figures or bool(_named_figure(item)[1]))
    named = list(map(_named_figure, items))
    for item, (name, _) in zip(items, named, strict=True):
        if _ANOTHER_FIGURE.search(name):
            raise ValidationError(f"“{item}” reads as more than one. Put a comma between them.")
    return named


def bare_names(text: str) -> list[tuple[str, str]]:
    """The same where no number is wanted, so that one is part of a name."""
    return [(_short(item), "") for item in list_items(text, lambda item: True)]


class ModifiersField(forms.CharField):
    def __init__(self, kind: ModifierKind, **options: Any) -> None:
        self.kind = kind
        widget = forms.TextInput({"placeholder": self.kind.example})
        super().__init__(required=False, max_length=1000, widget=widget, **options)

    def clean(self, value: Any) -> list[Modifier]:
        modifiers = []
        for name, figure in named_figures(super().clean(value), need_figures=True):
            if not figure:
                raise ValidationError(f"Give “{name}” a number, as in “{self.kind.example}”.")
            amount = typed_amount(figure, self.kind.least, self.kind.most)
            modifiers.append(Modifier(name or "Situation", amount))
        if len(modifiers) > MAX_MODIFIERS:
            raise ValidationError(f"List at most {MAX_MODIFIERS}.")
        return modifiers


def as_typed(modifiers: Iterable[Modifier]) -> str:
    return "; ".join(f"{each.name} {number(each.amount)}" for each in modifiers)
