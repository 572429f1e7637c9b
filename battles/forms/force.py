"""Who comes to a battle: armies, whole or in part, a typed list, and characters."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from battles.forms.available import Available
from battles.forms.unknown import Unknown, UnknownTypesForm, tag
from battles.setup.plan import ChosenForce, ChosenUnit
from battles.setup.yardstick import Yardstick
from battles.systems.protocol import System
from battles.systems.typed import bare_names, named_figures
from campaign import models
from campaign.amounts import AmountInput
from campaign.forms import fields
from campaign.ledger.strength import UnitCount
from campaign.reading import Line, read_roster
from campaign.roster.unit_types import stem
from campaign.rule_sets import uses
from rules.state import State
from rules.values import MAX_UNITS

MAX_OFFERED = 2 * MAX_UNITS  # each has boxes of its own, and all must fit in one request
MAX_LIST = 60_000  # characters
_MULTIPLIER = re.compile(r"(?<![a-z])[x×*] ?[0-9]|[0-9][x×](?![a-z])", re.IGNORECASE)
# The preview and the odds send both lists after every change, which alters one of them at most.
read_typed = lru_cache(maxsize=8)(read_roster)


def line_key(line: Line, seen: Counter[str]) -> str:
    """By type, not position, so that a multiplier stays with its unit as the list is edited."""
    seen[name := stem(line.type)] += 1
    return "t" + tag(f"{name} {seen[name]}")


def shows_dodge(system: System[State], campaign: models.Campaign | None) -> bool:
    """Built-in rules that need none still take one, if the campaign has a use for it later."""
    return system.HAS_DODGE_SAVES or bool(system.DECIDES and campaign and uses(campaign, "dodge"))


class ForceForm(forms.Form):
    troops = forms.CharField(
        label="A typed list",
        required=False,
        strip=False,
        max_length=MAX_LIST,
        widget=fields.text_box(2, placeholder="Such as 34 medium infantry and 12 archers"),
    )
    characters = forms.CharField(
        label="Other characters, with their Dodge",
        required=False,
        max_length=5000,
        widget=forms.TextInput({"placeholder": "Such as Edda 7, Brun 9"}),
    )

    def __init__(
        self,
        data: QueryDict,
        prefix: str,
        system: System[State],
        yardstick: Yardstick,
        available: Available,
    ) -> None:
        super().__init__(data, prefix=prefix)
        self.system, self.yardstick, self.available = system, yardstick, available
        self.shows_dodge = shows_dodge(system, available.campaign)
        if not system.DECIDES:
            self.fields["troops"].widget.attrs["placeholder"] = "Such as 120 spearmen and 40 riders"
        if not self.shows_dodge:
            self.fields["characters"].label = "Other characters"
            self.fields["characters"].widget.attrs["placeholder"] = "Such as Edda, Brun"
        self.chosen = set(data.getlist(self.add_prefix("armies")))
        self.armies = [army for pk, army in available.armies.items() if str(pk) in self.chosen]
        self.units = [unit for army in self.armies for unit in available.units[army.pk]]
        self.problems: list[str] = []
        if len(self.units) > MAX_OFFERED:
            self.problems.append(
                f"A side’s armies can have at most {MAX_OFFERED:,} units, of which {MAX_UNITS} can "
                f"fight. These have {len(self.units):,}: merge some, or transfer them."
            )
            self.units = []
        self.passed_over: list[str] = []
        seen: Counter[str] = Counter()
        lines = self.read(data.get(self.add_prefix("troops"), "")[:MAX_LIST])
        self.lines = {line_key(line, seen): line for line in lines}
        own = {army.pk for army in self.armies} | {None}
        self.cast = [each for each in available.characters if each.army_id in own]
        for unit in self.units:
            self.fields[f"heads-{unit.pk}"] = fields.WholeNumber(0, unit.heads, required=False)
        kind = system.MODIFIERS
        for key in [*(str(unit.pk) for unit in self.units), *self.lines]:
            if kind.multiplies and data.get(self.add_prefix(f"times-{key}")):
                self.fields[f"times-{key}"] = AmountInput(kind.least, kind.most, required=False)
        shown = [(key, line.name or line.type, line.count) for key, line in self.lines.items()]
        self.shape = tag(f"{system.LABEL} {self.units} {shown} {[c.pk for c in self.cast]}")

    def read(self, text: str) -> list[Line]:
        reading = read_typed(text)
        self.problems += reading.problems
        self.passed_over = [f"“{each.text}” ({each.why})" for each in reading.passed_over]
        lines = [line for line in reading.lines if line.count]
        times = ", and put it in that unit’s Times box" if self.system.MODIFIERS.multiplies else ""
        self.problems += [
            f"Take the multiplier out of “{line.type}”{times}."
            for line in lines
            if _MULTIPLIER.search(line.type)
        ]
        if times and any(map(_MULTIPLIER.search, reading.problems)):
            self.problems.append(f"If that is a multiplier, take it out{times}.")
        if len(lines) > MAX_UNITS:
            self.problems.append(f"A side has at most {MAX_UNITS} units.")
        return [] if self.problems else lines

    def ticked(self, name: str) -> bool:
        return self.add_prefix(name) in self.data

    def has_unit_boxes_filled(self) -> bool:
        keys = [*(unit.pk for unit in self.units), *self.lines]
        boxes = (f"{box}-{key}" for key in keys for box in ("heads", "fort", "times"))
        return any(self.data.get(self.add_prefix(box)) for box in boxes)

    def comes(self, character: models.Character) -> bool:
        """An army's characters come with it until the referee has seen the box and cleared it."""
        offered = self.ticked(f"offered-{character.pk}")
        return self.ticked(f"with-{character.pk}") or (not offered and bool(character.army_id))

    def other_battles(self) -> list[str]:
        busy = self.available.busy
        return list(dict.fromkeys(busy[unit.pk] for unit in self.units if unit.pk in busy))

    def own_value(self, line: Line) -> Fraction | None:
        yardstick = self.yardstick
        figure: Fraction | None = getattr(line, yardstick.measure, None)
        if figure is None and (kind := self.available.types.match(line.type)):
            figure = yardstick.figure_of(kind)
        if figure is None and (earlier := self.available.typed_before.get(stem(line.type))):
            figure = yardstick.figure(earlier.value, earlier.heads)
        return yardstick.value(figure, line.count)

    def unknown(self) -> Iterator[Unknown]:
        """What has no figure, of all that comes."""
        for unit in self.units:
            stays = str(self.data.get(self.add_prefix(f"heads-{unit.pk}"))).strip() == "0"
            if not stays and self.yardstick.value_of(self.available.whole[unit.pk]) is None:
                yield self._about_unit(unit)
        for line in self.lines.values():
            if self.own_value(line) is None:
                yield self._about_type(line.type)

    def _about_type(self, written: str) -> Unknown:
        return Unknown.of_type(written, self.available.types.match(written), self.yardstick)

    def _about_unit(self, unit: UnitCount) -> Unknown:
        column = self.yardstick.column
        if column and self.yardstick.on_types and not unit.fields.get(column.key):
            kind = self.available.types.match(unit.type)
            if kind and kind.name == unit.type:  # unless it is archived
                return self._about_type(unit.type)
        name = f"{unit} ({self.available.armies[unit.army]})"
        return Unknown(f"u{unit.pk}", name, kept_on=(models.Unit, unit.pk))

    def heads(self, unit: UnitCount) -> int:
        typed = self.cleaned_data.get(f"heads-{unit.pk}")
        return unit.heads if typed is None else int(typed)

    def clean_troops(self) -> None:
        if self.problems:
            raise ValidationError(self.problems)

    def clean_characters(self) -> list[models.Character]:
        text = self.cleaned_data["characters"]
        campaign = self.available.campaign
        numbered = self.shows_dodge or (campaign and uses(campaign, "dodge"))
        typed = named_figures(text) if numbered else bare_names(text)
        known, characters = self.available.named([name for name, _ in typed]), []
        for name, dodge in typed:
            character = known.get(name.casefold()) or models.Character(name=name)
            if character.status != "free" or character.pk in self.available.present:
                where = "here already" if character.status == "free" else character.status
                raise ValidationError(f"{character} is {where}, and cannot join the battle.")
            if not name or not (dodge or character.pk or not self.system.HAS_DODGE_SAVES):
                raise ValidationError("Give each character a name and a Dodge, as in “Osric 9”.")
            if dodge:
                character.dodge = fields.WholeNumber(0, 100).clean(dodge)
            characters.append(character)
        return characters

    def clean(self) -> dict[str, Any]:
        if len(self.chosen) > len(self.armies):
            raise ValidationError("One of the chosen armies is no longer there. Choose again.")
        for army in self.armies:
            if army.pk in self.available.enemies:
                raise ValidationError(f"{army} cannot be on both sides.")
        return self.cleaned_data

    def everyone(self) -> list[models.Character]:
        typed: list[models.Character] = self.cleaned_data["characters"]
        retyped = {each.pk for each in typed}
        return [each for each in self.cast if self.comes(each) and each.pk not in retyped] + typed

    def force(self, values: UnknownTypesForm) -> ChosenForce:
        units = [self._of_roster(unit, values) for unit in self.units if self.heads(unit)]
        spellings = {name: unit.type for name, unit in self.available.typed_before.items()}
        for key, line in self.lines.items():
            kind, value = self.available.types.match(line.type), self.own_value(line)
            if value is None:
                asked = self._about_type(line.type).key
                kind, value = kind or values.counts_as(asked), values.value_of(asked, line.count)
            units.append(
                ChosenUnit(
                    kind.name if kind else spellings.setdefault(stem(line.type), line.type),
                    line.count,
                    value,
                    self._multiplier(key),
                    line.name or self.available.types.described(line.type),
                    bool(line["hidden"]),
                )
            )
        return ChosenForce(units, self.armies, self.everyone())

    def _of_roster(self, unit: UnitCount, values: UnknownTypesForm) -> ChosenUnit:
        whole = self.available.whole[unit.pk]
        value = self.yardstick.value_of(whole)
        if value is None:
            value = values.value_of(self._about_unit(unit).key, whole.heads)
        return ChosenUnit.valued(unit, value)._replace(
            heads=self.heads(unit), multiplier=self._multiplier(str(unit.pk))
        )

    def _multiplier(self, key: str) -> Fraction:
        own: Fraction = self.cleaned_data.get(f"times-{key}") or Fraction(1)
        modifiers = self.system.MODIFIERS
        in_a_fort = modifiers.multiplies and self.ticked(f"fort-{key}")
        return own * modifiers.fortified.amount if in_a_fort else own
