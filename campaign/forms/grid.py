"""An army's units as a grid of cells, with one Save."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, cast

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from campaign.amounts import AmountInput
from campaign.display.words import listed
from campaign.fields.kinds import Figure, Tick, Words
from campaign.fields.table import UNIT_FIELDS, Field
from campaign.forms import fields
from campaign.forms.merging import MergingForm
from campaign.forms.percentages import percentage
from campaign.hiding import Hidden, in_words, knows, told
from campaign.models import Army, UnitType
from campaign.readers import has_rivals, names_by_key
from campaign.roster.grid import ACTIONS, Revision
from campaign.roster.revising import UnitRow
from campaign.roster.unit_types import ORDINARY_SOLDIER, KnownTypes, stem
from campaign.rule_sets import uses
from rules.values import MAX_HEADS

MOST_ROWS = 500  # on one page, and added at once

_SUM = re.compile(r"\s*([^-+−]*?)\s*([-+−])\s*([^-+−]+)")
_BELOW = "Something below needs changing, so nothing was saved."
_NEW_ROW = re.compile(r"type-(new\d{1,4})")
_COUNT = fields.WholeNumber(required=False)
_OWN = {name: field for name, field in UNIT_FIELDS.items() if field.in_grid}
COLUMNS = {
    "name": _OWN["name"],
    "type": Field("type", "Type", Words()),
    "heads": Field("heads", "Fit", Words(40)),  # these two can be sums
    "wounded": Field("wounded", "Wounded", Words(40)),
} | _OWN
# With rivals, a second tick stands beside Hidden.
_FOR_RIVALS = COLUMNS | {"own": Field("own", "Only its own players", Tick())}
_CELLS = {name: column.kind.box() for name, column in _FOR_RIVALS.items()}
# Checked only when changed, since a column of words may have become one of numbers.
_ANY_TEXT = forms.CharField(required=False)
_MOST_CELLS = 8000  # on one page, which leaves a form room for new rows


def rows_on_a_page(own_columns: int) -> int:
    return min(MOST_ROWS, _MOST_CELLS // (len(_CELLS) + own_columns))


def count(typed: str, present: int) -> int:
    """41 stands for itself, +7 counts from the present number, and 34+7 is a sum.

    A percentage is of the number that it counts from.
    """
    parts = _SUM.fullmatch(typed)
    if parts:
        start = _heads(parts[1], present) if parts[1] else present
        change = _heads(parts[3], start)
        result = start + change if parts[2] == "+" else start - change
    else:
        start = result = _heads(typed, present)
    if result < 0:
        raise ValidationError(f"It has {start:,}, which is too few for that.")
    if result > MAX_HEADS:
        raise ValidationError(f"A unit can have at most {MAX_HEADS:,} heads.")
    return result


def _heads(typed: str, whole: int) -> int:
    if not (share := percentage(typed)):
        return int(_COUNT.clean(typed) or 0)
    if not whole:
        raise ValidationError("There are none to take a percentage of. Type a number.")
    return share.of(whole)


def _written(
    unit: UnitRow, kind: UnitType, domain: str, cells: Iterable[str]
) -> dict[str, str | bool]:
    wounded = f"{unit.wounded:,}" if unit.wounded else ""
    own = {name: field.kind.in_box(unit.fields[name]) for name, field in _OWN.items()}
    own |= {name: unit.fields.get(name, "") for name in cells}
    hidden = unit.fields["hidden"]
    own |= {"hidden": not knows(domain, hidden), "own": domain in told(hidden)}
    return own | {"type": kind.name, "heads": f"{unit.heads:,}", "wounded": wounded}


class GridRow(NamedTuple):
    key: str  # ends the names of its cells
    unit: UnitRow | None
    label: str
    type: UnitType | None


class NewType(NamedTuple):
    key: str  # of the first row that has it
    name: str
    usual: Mapping[str, Fraction]  # the values that are offered


class GridForm(MergingForm, forms.Form):
    reason = fields.reason()
    order = forms.CharField(required=False)  # of the units' ids, once the referee has changed it

    def __init__(
        self,
        data: QueryDict | None,
        army: Army,
        units: Sequence[UnitRow],
        types: Mapping[int, UnitType],
        own_columns: Mapping[str, Field],
    ) -> None:
        super().__init__(data)
        self.army, self.types, campaign = army, types, army.campaign
        self.own_columns = own_columns
        self.boxes = _CELLS | dict.fromkeys(own_columns, _ANY_TEXT)
        self.known = KnownTypes(kind for kind in types.values() if not kind.archived)
        self.new_types: dict[str, NewType] = {}  # by stem
        self.named: list[str] = []  # types whose words have become a unit's name
        self.refused: dict[str, str] = {}  # by box, for those that are not fields
        self.rows = [
            GridRow(str(u.pk), u, u.name or types[u.type].name, types[u.type]) for u in units
        ]
        self.initial = {
            f"{cell}-{unit.pk}": value
            for unit in units
            for cell, value in _written(
                unit, types[unit.type], army.domain.key, own_columns
            ).items()
        }
        chosen = [hidden for unit in units if (hidden := told(unit.fields["hidden"]))]
        rivals = chosen or (army.domain.run_by_players and has_rivals(campaign.pk))
        self.columns = dict(_FOR_RIVALS if rivals else COLUMNS)
        last: list[str] = ["hidden", "own"]
        ticks = {name: self.columns.pop(name) for name in last if name in self.columns}
        self.columns |= {**own_columns, **ticks}
        self.labels = {name: column.label for name, column in (_FOR_RIVALS | self.columns).items()}
        self.domains = names_by_key(campaign.pk) if set(chosen) - {(army.domain.key,)} else {}
        self.rows += [GridRow(key, None, "New unit", None) for key in self._new_rows()]
        self.fields |= {
            f"{c}-{row.key}": box
            for row in self.rows
            for c, box in self.boxes.items()
            if c in self.columns
        }
        wage = AmountInput(coin=campaign.coin, required=False)
        self.fields |= {f"wage-{row.key}": wage for row in self.rows}
        if army.domain.purse:
            self.fields["cost"] = fields.money(campaign, "What recruits cost")
        if campaign.day is not None:
            self.fields["due"] = fields.DayField(
                campaign, ahead=True, label="New wounded recover on", required=False
            )
            self.fields["due"].widget.attrs["placeholder"] = "The usual day"
            self.fields["joins"] = fields.DayField(
                campaign, ahead=True, label="New units join on", required=False
            )
            self.fields["joins"].widget.attrs["placeholder"] = "Today, or +6"
            waged = any(unit.fields["wage"] or types[unit.type].wage for unit in units)
            if army.domain.purse and waged:
                self.fields["back_pay"] = forms.BooleanField(
                    label="Pay those who leave up to today", required=False
                )

    def _new_rows(self) -> list[str]:
        """Those with something in them, and one that is blank."""
        keys = [found[1] for name in self.data if (found := _NEW_ROW.fullmatch(name))]
        filled = [key for key in keys if any(self.data.get(f"{c}-{key}") for c in self.boxes)]
        return [*filled, f"new{max((int(key[3:]) + 1 for key in filled), default=0)}"]

    def shown(self) -> Mapping[str, Any]:
        """What each cell holds."""
        return self.data if self.is_bound else self.initial

    def classes(self) -> dict[str, str]:
        """For the style sheet, which puts own columns three abreast on a phone."""
        return {name: name for name in self.columns} | {
            key: f"cell at-{n % 3}" + " numeric" * isinstance(field.kind, Figure)
            for n, (key, field) in enumerate(self.own_columns.items())
        }

    def clashes_with(self, name: str, typed: str) -> bool:
        return not (name.startswith(("heads-", "wounded-")) and typed.startswith(("+", "-", "−")))

    def clean(self) -> dict[str, Any]:
        self._check_not_archived()
        self._check_nothing_is_lost()
        if sum(row.unit is None for row in self.rows) > MOST_ROWS + 1:
            raise ValidationError(f"Add at most {MOST_ROWS} units at once, or import them.")
        self.edited: dict[str, UnitRow] = {}
        for row in self.rows:
            if row.unit or any(self.cleaned_data.get(f"{c}-{row.key}", True) for c in self.columns):
                self.edited[row.key] = self._edited(row)
        self._check_joining()
        if self.errors or self.clashes:
            raise ValidationError(_BELOW)
        self.ticked = {row.unit.pk for row in self.rows if row.unit and self.is_ticked(row.key)}
        self._check_action()
        self.valued = {each: self._new_type(new) for each, new in self.new_types.items()}
        if self.refused:
            raise ValidationError(_BELOW)
        return self.cleaned_data

    def _check_joining(self) -> None:
        day, today = self.cleaned_data.get("joins"), self.army.campaign.today
        new = {key: unit for key, unit in self.edited.items() if not unit.pk}
        if day is None or day == today:
            self.cleaned_data["joins"] = None
        elif day < today:
            self.add_error("joins", "Give a day that is still to come, or none.")
        elif not new:
            self.add_error("joins", "Add a unit in the last row, or empty this box.")
        else:
            for key in (key for key, unit in new.items() if unit.wounded):
                self.add_error(f"wounded-{key}", "A unit that joins later has none yet.")

    @property
    def action(self) -> str:
        """Choosing an army is as good as pressing Move."""
        return self.data.get("do") or ("move" if self.data.get("to") else "")

    def _check_action(self) -> None:
        if not self.data.get("to"):
            if self.action in ACTIONS and not self.ticked:
                raise ValidationError("Tick some units first. Nothing was saved.")
            if self.action == "move":
                self.refused["to"] = "Choose the army that they move to."
        elif not self.ticked:
            self.refused["to"] = "Tick the units that move to this army, or choose none."
        elif self.action != "move":
            self.refused["to"] = "That button moves nobody. Press Move, or choose no army."

    def is_ticked(self, key: str) -> bool:
        return f"tick-{key}" in self.data

    def _typed_in(self, names: Iterable[str]) -> list[str]:
        return [
            f"{self.labels[cell].lower()} “{self.data.get(name, 'no')}”"
            for name in names
            if (cell := name.partition("-")[0]) in self.boxes
        ]

    def _typed_for_gone(self) -> list[str]:
        return self._typed_in(name for name in self.changed_but_gone if "-new" not in name)

    def _check_not_archived(self) -> None:
        """Its page has no grid now, so the refusal itself keeps what was typed."""
        if self.army.archived:
            new = (name for name in self.fields if "-new" in name and self.data.get(name))
            typed = self._typed_for_gone() + self._typed_in(new)
            raise ValidationError(
                f"{self.army} has been archived, so nothing was saved. "
                + (f"You had typed {listed(typed)}. " if typed else "")
                + "To restore it, press Edit."
            )

    def _check_nothing_is_lost(self) -> None:
        if lost := self._typed_for_gone():
            raise ValidationError(
                "A unit has left this list since the page was opened, so nothing was saved. "
                f"You had typed {listed(lost)} for it. Check the rest, and save again."
            )

    def _edited(self, row: GridRow) -> UnitRow:
        unit = row.unit or UnitRow(self.army.pk, 0)
        changed: dict[str, Any] = {}
        for cell in self.columns:
            name = f"{cell}-{row.key}"
            if name in self.errors or self.data.get(name, "") == self.initial.get(name):
                continue
            value = self.cleaned_data[name]
            try:
                if cell == "type":
                    value = self._type(row, value, changed)
                elif cell in ("heads", "wounded"):
                    if cell == "heads" and not value:
                        raise ValidationError("Say how many are fit, even if it is 0.")
                    value = count(value, getattr(unit, cell))
                elif cell in self.own_columns:
                    value = self.own_columns[cell].kind.box().clean(value)
                changed[cell] = value
            except ValidationError as error:
                self.add_error(name, error)
        changed["hidden"] = self._hidden(row, changed.pop("hidden", None), changed.pop("own", None))
        own = {name: changed.pop(name) for name in {*_OWN, *self.own_columns} & changed.keys()}
        return unit._replace(**changed).having(**own)

    def _hidden(self, row: GridRow, hidden: bool | None, own: bool | None) -> Hidden:
        """A new tick is what was meant. Ticks that are left alone keep a choice of domains."""
        before = [self.initial.get(f"{cell}-{row.key}", False) for cell in ("hidden", "own")]
        if row.unit and [bool(hidden), bool(own)] == before:
            return cast(Hidden, row.unit.fields["hidden"])
        if hidden and not (own and before[0]):
            return True
        return (self.army.domain.key,) if own else False

    def known_to(self, unit: UnitRow) -> str:
        """Who knows of it, where its ticks cannot say."""
        hidden = unit.fields["hidden"]
        if told(hidden) in ((), (self.army.domain.key,)):
            return ""
        return f"It is {in_words(hidden, self.domains)}."

    def _type(self, row: GridRow, typed: str, changed: dict[str, Any]) -> int:
        """0 stands for one that is new to the campaign.

        Words that say more than their type, as in "Levy, veteran", name the unit, as they do in
        an import. If it has another name, they are a new type.
        """
        if not typed:
            raise ValidationError("Say what type of troops they are.")
        kind, name = self.known.match(typed), self.cleaned_data.get(f"name-{row.key}", "")
        if kind and (name == typed or not self.known.described(typed)):
            return kind.pk
        if kind and not name:
            changed["name"] = typed
            self.named.append(f"“{typed}” counts as {kind.name}")
            return kind.pk
        usual = {field: getattr(kind, field, plain) for field, plain in ORDINARY_SOLDIER.items()}
        self.new_types.setdefault(stem(typed), NewType(row.key, typed, usual))
        return 0

    def _new_type(self, new: NewType) -> UnitType:
        values: dict[str, Fraction | None] = {}
        for field, usual in new.usual.items():
            if not uses(self.army.campaign, field):
                values[field] = usual
                continue
            if (box := f"{field}-{new.key}") not in self.data:
                raise ValidationError(
                    "A type is new to this campaign. Check its values below, and save again."
                )
            try:
                values[field] = AmountInput(initial=usual).clean(self.data[box])
            except ValidationError as error:
                self.refused[box] = error.messages[0]
        return UnitType(campaign=self.army.campaign, name=new.name, **values)

    def problems(self) -> dict[str, list[str]]:
        """By row, what is wrong in it. A cell has no room for a message."""
        found: dict[str, list[str]] = {}
        for name, errors in self.errors.items():
            cell, _, key = name.partition("-")
            if key:
                said = " ".join(map(str, errors))
                if name in self.clashes:
                    now = self.clashes[name] or "nothing"
                    said += f" It now says {now}. Save again to put yours in its place."
                found.setdefault(key, []).append(f"{self.labels[cell]}: {said}")
        return found

    def revision(self) -> Revision:
        data, to = self.cleaned_data, self.data.get("to", "")
        return Revision(
            [(self.edited[key], self.valued.get(stem(data[f"type-{key}"]))) for key in self.edited],
            [int(pk) for pk in data["order"].split() if pk.isdecimal() and len(pk) < 19],
            self.action,
            self.ticked,
            int(to) if to.isdecimal() and len(to) < 19 else None,
            data["reason"],
            data.get("cost"),
            data.get("due"),
            data.get("joins"),
            data.get("back_pay", False),
        )
