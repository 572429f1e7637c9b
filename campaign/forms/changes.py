"""Forms that each make one posting."""

from typing import Any

from django import forms

from campaign import changes, ledger
from campaign.forms import fields
from campaign.models import Campaign, Captives, Character, Posting, Unit
from campaign.models.campaigns import MAX_NAME
from campaign.models.ledger import KINDS
from campaign.strength import companies, company
from campaign.words import troops


class PostingForm(forms.Form):
    reason = fields.reason()
    key = fields.once_key()

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        self.campaign = campaign
        self.fields["reason"] = self.fields.pop("reason")  # last, after the form's own

    def keep(self) -> None:
        data = self.cleaned_data
        with ledger.locked(self.campaign):
            if not self.campaign.postings.filter(key=data["key"]).exists():
                self.post(data, {"key": data["key"], "reason": data["reason"]})

    def post(self, data: dict[str, Any], why: changes.Why) -> Posting:
        raise NotImplementedError


class UnitChangeForm(PostingForm):
    heads = fields.WholeNumber(1, label="How many")

    def __init__(self, data: Any, unit: Unit, kind: str) -> None:
        super().__init__(data, unit.campaign)
        self.unit, self.kind, self.now = unit, kind, company(unit)
        self.prepare()

    def prepare(self) -> None:
        if self.kind == "recover":
            self.initial["heads"] = self.now.wounded

    def post(self, data: dict[str, Any], why: changes.Why) -> Posting:
        return changes.change(self.unit, self.kind, data["heads"], **why)


class CorrectForm(UnitChangeForm):
    heads = fields.WholeNumber(label="Heads it really has")
    wounded = fields.WholeNumber(label="Wounded, besides")

    def prepare(self) -> None:
        self.initial.update(heads=self.now.heads, wounded=self.now.wounded)

    def post(self, data: dict[str, Any], why: changes.Why) -> Posting:
        return changes.correct(self.unit, data["heads"], data["wounded"], **why)


class DisbandForm(UnitChangeForm):
    heads = fields.WholeNumber(
        1, label="How many", required=False, help_text="Leave empty for all, and their wounded."
    )

    def post(self, data: dict[str, Any], why: changes.Why) -> Posting:
        return changes.disband(self.unit, data["heads"], **why)


class SplitForm(UnitChangeForm):
    name = forms.CharField(label="Name of the new unit", max_length=MAX_NAME, required=False)

    def post(self, data: dict[str, Any], why: changes.Why) -> Posting:
        return changes.split(self.unit, data["heads"], data["name"], **why)


class MergeForm(UnitChangeForm):
    into = forms.TypedChoiceField(coerce=int, help_text="A unit of the same type in this army.")

    def prepare(self) -> None:
        del self.fields["heads"]
        alike = companies(army=self.unit.army_id, type=self.unit.type_id, archived=False)
        self.fields["into"].choices = [  # type: ignore[attr-defined]
            (unit.pk, f"{unit.name} {troops(unit.heads, unit.type)}")
            for unit in alike
            if unit.pk != self.unit.pk
        ]

    def post(self, data: dict[str, Any], why: changes.Why) -> Posting:
        return changes.merge(self.unit, Unit.objects.get(pk=data["into"]), **why)


class TransferForm(DisbandForm):
    army = fields.ArmyChoice(None, label="To", empty_label="Choose…")

    def prepare(self) -> None:
        army: Any = self.fields["army"]
        army.offer(self.campaign)
        army.queryset = army.queryset.exclude(pk=self.unit.army_id)

    def post(self, data: dict[str, Any], why: changes.Why) -> Posting:
        return changes.transfer(self.unit, data["army"], data["heads"], **why)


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
        choices={kind: KINDS[kind] for kind in changes.FREEINGS},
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

    def post(self, data: dict[str, Any], why: changes.Why) -> Posting:
        if isinstance(self.held, Character):
            return changes.free_character(self.held, data["kind"], **why)
        return changes.free_captives(self.held, data["kind"], data["heads"], **why)


class ReversalForm(forms.Form):
    reason = fields.reason()
