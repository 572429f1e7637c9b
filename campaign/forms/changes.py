"""Forms for the changes that are each one posting."""

from typing import Any

from django import forms

from campaign.display.words import MAX_NAME, troops
from campaign.forms import fields
from campaign.ledger.strength import unit_count, unit_counts
from campaign.models import Campaign, Captives, Character, Unit
from campaign.models.ledger import POSTING_KINDS
from campaign.roster import changes


class PostingForm(forms.Form):
    reason = fields.reason()
    key = fields.once_key()

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        self.campaign = campaign
        self.fields["reason"] = self.fields.pop("reason")  # last, after the form's own


class UnitChangeForm(PostingForm):
    heads = fields.WholeNumber(1, label="How many")

    def __init__(self, data: Any, unit: Unit, kind: str) -> None:
        super().__init__(data, unit.campaign)
        self.unit, self.kind, self.now = unit, kind, unit_count(unit)
        self.prepare()

    def prepare(self) -> None:
        if self.kind == "recover":
            self.initial["heads"] = self.now.wounded


class CorrectForm(UnitChangeForm):
    heads = fields.WholeNumber(label="Heads it really has")
    wounded = fields.WholeNumber(label="Wounded, besides")

    def prepare(self) -> None:
        self.initial.update(heads=self.now.heads, wounded=self.now.wounded)


class DisbandForm(UnitChangeForm):
    heads = fields.WholeNumber(
        1, label="How many", required=False, help_text="Leave empty for all, and their wounded."
    )


class SplitForm(UnitChangeForm):
    name = forms.CharField(label="Name of the new unit", max_length=MAX_NAME, required=False)


class MergeForm(UnitChangeForm):
    into = forms.TypedChoiceField(coerce=int, help_text="A unit of the same type in this army.")

    def prepare(self) -> None:
        del self.fields["heads"]
        alike = unit_counts(army=self.unit.army_id, type=self.unit.type_id, archived=False)
        self.fields["into"].choices = [  # type: ignore[attr-defined]
            (unit.pk, f"{unit.name} {troops(unit.heads, unit.type)}")
            for unit in alike
            if unit.pk != self.unit.pk
        ]


class TransferForm(DisbandForm):
    army = fields.ArmyChoice(None, label="To", empty_label="Choose…")

    def prepare(self) -> None:
        army: Any = self.fields["army"]
        army.offer(self.campaign)
        army.queryset = army.queryset.exclude(pk=self.unit.army_id)


UNIT_CHANGES: dict[str, tuple[str, type[UnitChangeForm]]] = {
    "recruit": ("Recruit", UnitChangeForm),
    "recover": ("Wounded recover", UnitChangeForm),
    "succumb": ("Wounded die", UnitChangeForm),
    "desert": ("Desert", UnitChangeForm),
    "disband": ("Disband", DisbandForm),
    "correct": ("Correct", CorrectForm),
    "split": ("Split", SplitForm),
    "merge": ("Merge", MergeForm),
    "transfer": ("Transfer", TransferForm),
}


class CaptiveForm(PostingForm):
    kind = forms.ChoiceField(
        label="What becomes of them",
        choices={kind: POSTING_KINDS[kind] for kind in changes.FREEINGS},
        initial="ransom",
        widget=forms.RadioSelect,
    )
    heads = fields.WholeNumber(1, label="How many")

    def __init__(self, data: Any, held: Captives | Character) -> None:
        super().__init__(data, held.campaign)
        self.held = held
        if isinstance(held, Character):
            del self.fields["heads"]
        else:
            self.initial["heads"] = sum(held.entries.values_list("heads", flat=True))


class ReversalForm(forms.Form):
    reason = fields.reason()
