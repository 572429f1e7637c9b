"""One short table, which asks for each figure that a battle needs and the campaign has not got."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from zlib import crc32

from django import forms
from django.db.models import Model
from django.http import QueryDict

from battles.forms.available import Available
from battles.setup.learning import Cell, Learnt, new_type
from battles.setup.yardstick import LABELS, Yardstick
from battles.systems.options import MEASURES
from campaign.amounts import MAX_AMOUNT, MAX_MONEY, AmountInput
from campaign.display.words import number
from campaign.forms.fields import QuickSelect
from campaign.models import UnitType
from campaign.roster.unit_types import ORDINARY_SOLDIER, stem


def tag(text: str) -> str:
    """A short name for a box or a block that stays the same while its subject does."""
    return f"{crc32(text.encode()):08x}"


@dataclass(frozen=True)
class Unknown:
    """A type that is new, or else a type or a unit that has an empty cell."""

    key: str
    name: str
    new: bool = False
    kept_on: tuple[type[Model], int] | None = None

    @classmethod
    def of_type(cls, name: str, kind: UnitType | None, yardstick: Yardstick) -> "Unknown":
        if kind is None:
            return cls(tag(stem(name)), name, new=True)
        return cls(
            tag(kind.name), kind.name, False, (UnitType, kind.pk) if yardstick.on_types else None
        )


class UnknownTypesForm(forms.Form):
    def __init__(
        self,
        data: QueryDict,
        yardstick: Yardstick,
        available: Available,
        unknown: Iterable[Unknown],
    ) -> None:
        super().__init__(data)
        self.yardstick, self.campaign = yardstick, available.campaign
        self.labels = LABELS
        self.unknown = {each.key: each for each in unknown}
        new = [each for each in self.unknown.values() if each.new]
        types = available.types.all if new else []
        # Those that a new one can count as, by their place in the list where there is no campaign.
        self.like = {
            str(kind.pk or -index): kind
            for index, kind in enumerate(types)
            if yardstick.figure_of(kind) is not None
        }
        self.others = (
            yardstick.others(self.campaign) if self.campaign and new and yardstick.on_types else []
        )
        most = MAX_AMOUNT if yardstick.measure in MEASURES else MAX_MONEY
        for key in self.unknown:
            self.fields[self.box(key)] = AmountInput(0, most, required=False)
        choices = [("", "A new type"), *((pk, kind.name) for pk, kind in self.like.items())]
        for each in new:
            if self.like:
                box = QuickSelect({"aria-label": f"{each.name}: counts as"})
                self.fields[f"type-{each.key}"] = forms.ChoiceField(
                    choices=choices, widget=box, required=False
                )
            for measure in self.others:
                self.fields[f"{measure}-{each.key}"] = AmountInput(required=False)
        self.shape = tag(f"{yardstick.label} {yardstick.by_unit} {list(self.unknown)}")

    def box(self, key: str) -> str:
        return f"{self.yardstick.measure}-{key}"

    @property
    def ordinary(self) -> Fraction | None:
        return ORDINARY_SOLDIER.get(self.yardstick.measure)

    def has_others_filled(self) -> bool:
        return any(self.data.get(f"{m}-{key}") for m in self.others for key in self.unknown)

    def clean(self) -> dict[str, Any]:
        missing = []
        for key, each in self.unknown.items():
            box, label = self.box(key), self.yardstick.label
            if box in self.errors or f"type-{key}" in self.errors:
                continue
            typed, like = self.cleaned_data[box] is not None, self.counts_as(key)
            if typed and like:
                self.add_error(box, f"“{each.name}” counts as {like}, so leave its {label} empty.")
            elif not (typed or like):
                missing.append(each.name)
        if missing:
            verb = f"and {len(missing) - 1:,} more count" if missing[1:] else "counts"
            raise forms.ValidationError(f"Say what “{missing[0]}” {verb} for.")
        return self.cleaned_data

    def counts_as(self, key: str) -> UnitType | None:
        return self.like.get(self.cleaned_data.get(f"type-{key}", ""))

    def value_of(self, key: str, heads: int) -> Fraction:
        like = self.counts_as(key)
        figure = self.yardstick.figure_of(like) if like else self.cleaned_data[self.box(key)]
        return self.yardstick.value(figure, heads) or Fraction(0)

    def learnt(self) -> Learnt:
        types: list[UnitType | None] = []
        names: list[tuple[int, str]] = []
        cells: list[Cell] = []
        for key, each in self.unknown.items():
            figure = self.cleaned_data[self.box(key)]
            if like := self.counts_as(key):
                names.append((like.pk, each.name))
            elif each.new and self.campaign and self.yardstick.on_types:
                others = {m: self.cleaned_data[f"{m}-{key}"] for m in self.others}
                types.append(new_type(self.campaign, each.name, self.yardstick, figure, others))
            elif each.kept_on and self.yardstick.column:
                cells.append(Cell(*each.kept_on, self.yardstick.column.key, number(figure)))
        return Learnt(list(filter(None, types)), names, cells)
