"""What the panels that add and edit a campaign's things have in common."""

from fractions import Fraction
from typing import Any

from django import forms

from campaign.amounts import AmountInput
from campaign.columns import Columns
from campaign.fields.own import packed
from campaign.forms import fields
from campaign.forms.cells import CellInput, StoreInput
from campaign.forms.confirming import ConfirmingForm
from campaign.forms.fields import ArmyChoice
from campaign.forms.known_to import known_to
from campaign.forms.merging import MergingForm, Value
from campaign.rule_sets import uses


class PartForm(ConfirmingForm, MergingForm, forms.ModelForm):
    """Its instance, new or not, already belongs to a campaign, which limits every choice."""

    noun = ""
    adds = True  # or else it only edits one side of something
    columns_of = ""  # the part whose own columns it has boxes for

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.campaign, self.adding = self.instance.campaign, self.instance.pk is None
        self.fields = {n: box for n, box in self.fields.items() if uses(self.campaign, n)}
        for name, field in self.fields.items():
            if isinstance(field, forms.ModelChoiceField):
                field.empty_label = "Choose…" if field.required else "None"
            if isinstance(field, ArmyChoice):
                field.offer(self.campaign, self.instance.serializable_value(name))
            elif isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                chosen = self.instance.serializable_value(name)
                field.queryset = fields.in_campaign(field.queryset.model, self.campaign, chosen)
            elif isinstance(field, AmountInput):
                field.initial = self.initial.get(name)
                field.coin = self.campaign.coin if name == "wage" else ""
            elif name in ("description", "note"):
                field.widget = fields.text_box()
                field.help_text = fields.PUBLIC if name == "description" else fields.PRIVATE
        if "hidden" in self.fields:
            control = known_to(self.campaign.pk, self.instance.hidden, self.owner())
            self.fields["hidden"] = control or self.fields["hidden"]
        self.prepare()
        self.cell_boxes = self._cell_boxes() if self.columns_of else {}
        last = {
            n: self.fields.pop(n)
            for n in ("hidden", "description", "note")
            if self.cell_boxes and n in self.fields
        }
        self.fields |= self.cell_boxes | last

    def _cell_boxes(self) -> dict[str, forms.Field]:
        columns = Columns(self.campaign.pk)
        stores = () if self.adding else [each.key for each in columns.falling]
        return {
            key: (StoreInput if key in stores else CellInput)(field, self.instance.own.get(key, ""))
            for key, field in columns.of(self.columns_of).items()
        }

    def cells(self) -> dict[str, str | Fraction]:
        """For each own column, what was typed, or by how much its store rises."""
        return {key: self.cleaned_data[key] for key in self.cell_boxes if key in self.cleaned_data}

    def clashes_with(self, name: str, typed: str) -> bool:
        return not (isinstance(self.fields[name], StoreInput) and StoreInput.is_change(typed))

    def archiving_warning(self) -> str:
        """What the referee should know first."""
        return ""

    def outcome(self) -> str:
        """What the referee should know once it is saved."""
        return ""

    def owner(self) -> int | None:
        """The domain that it belongs to."""
        army = getattr(self.instance, "army", None)
        return getattr(army or self.instance, "domain_id", None)

    def prepare(self) -> None:
        pass

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        within = getattr(self.instance, "named_within", None)
        # Only when it is changed, so that two which already share a name can still be edited.
        if within is not None and "name" in data and {"name", *within} & set(self.changed_data):
            taken = self.instance.names_taken(**{name: data.get(name) for name in within})
            if data["name"].casefold() in taken:
                self.add_error("name", f"Another {self.noun} has that name.")
        if self.adding and self.cell_boxes:
            self.instance.own = packed(self.cells())["own"]
        return data

    def _merge(self, seen: dict[str, Value]) -> None:
        if not self.adding:
            super()._merge(seen)

    def edited(self) -> list[str]:
        """The model's fields that this form sets."""
        return [name for name in self._meta.fields or () if name in self.fields]
