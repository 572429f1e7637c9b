"""Adding and editing what a campaign keeps."""

from typing import Any

from django import forms
from django.db.models import Max
from django.utils import timezone

from campaign.amounts import LEAST_MULTIPLIER, MAX_AMOUNT, MOST_MULTIPLIER, AmountInput
from campaign.display.colours import colour_after
from campaign.display.words import MAX_NAME, number
from campaign.forms import fields
from campaign.forms.fields import ArmyChoice, date_box
from campaign.forms.merging import MergingForm, Value
from campaign.models import Army, Character, Domain, GameSession, Holding, Unit, UnitType
from campaign.roster.importing import ArmyFinder
from campaign.roster.unit_types import ORDINARY_SOLDIER
from rules.twelve_d20.strength import FORT, HIT_DIE, MOUNT, derived_value


class PartForm(MergingForm, forms.ModelForm):
    """Its instance, new or not, already belongs to a campaign, which limits every choice."""

    noun = ""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.campaign, self.adding = self.instance.campaign, self.instance.pk is None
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
            elif name in ("description", "note"):
                field.widget = fields.text_box()
                field.help_text = fields.PUBLIC if name == "description" else fields.PRIVATE
        self.prepare()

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
        return data

    def _merge(self, seen: dict[str, Value]) -> None:
        if not self.adding:
            super()._merge(seen)

    def edited(self) -> list[str]:
        """The model's fields that this form sets."""
        return [name for name in self._meta.fields or () if name in self.fields]


class UnitTypeForm(PartForm):
    noun = "unit type"
    mounted = forms.BooleanField(label=f"Add {MOUNT} for a mount", required=False)
    hit_dice = fields.WholeNumber(
        1,
        100,
        label="Hit Dice",
        required=False,
        help_text=f"Each one past the first adds {HIT_DIE}.",
    )
    field_order = ["name", "other_names", "value", "hit_dice", "mounted"]

    class Meta:
        model = UnitType
        fields = ["name", "other_names", "value", "worth", "upkeep"]

    def prepare(self) -> None:
        if self.adding:
            self.initial.update(ORDINARY_SOLDIER)

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if "value" in data:
            data["value"] = derived_value(data["value"], data["mounted"], data.get("hit_dice") or 1)
            if data["value"] > MAX_AMOUNT:
                self.add_error("value", f"With its mount and Hit Dice it passes {MAX_AMOUNT:,}.")
        return data


class DomainForm(PartForm):
    noun = "domain"

    class Meta:
        model = Domain
        fields = ["name", "colour", "players", "hidden", "description", "note"]

    def prepare(self) -> None:
        if self.adding:
            taken = Domain.objects.filter(campaign=self.campaign).count()
            self.initial["colour"] = colour_after(taken)


class HoldingForm(PartForm):
    noun = "holding"
    defence = AmountInput(
        LEAST_MULTIPLIER,
        MOST_MULTIPLIER,
        label="Defence multiplier",
        help_text=f"A fort is {number(FORT)}.",
    )

    class Meta:
        model = Holding
        fields = ["name", "domain", "defence", "stronghold"]

    def prepare(self) -> None:
        if self.adding:
            self.initial["defence"] = FORT


class ArmyForm(PartForm):
    noun = "army"
    new_domain = forms.CharField(label="Or a new domain", max_length=MAX_NAME, required=False)
    field_order = ["name", "domain", "new_domain"]

    class Meta:
        model = Army
        fields = [
            *("name", "domain", "commander", "morale", "holding"),
            *("hidden", "description", "note"),
        ]

    def prepare(self) -> None:
        if self.adding:
            self.fields["domain"].required = False
        else:
            del self.fields["new_domain"]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.adding and bool(data.get("domain")) == bool(data.get("new_domain")):
            self.add_error("domain", "Choose a domain or name a new one, but not both.")
        elif data.get("new_domain") and ArmyFinder(self.campaign).find(
            data.get("name", ""), data["new_domain"]
        ):
            self.add_error("name", "Another army has that name.")
        return data


class UnitForm(PartForm):
    noun = "unit"
    heads = fields.WholeNumber(1)
    field_order = ["type", "heads"]

    class Meta:
        model = Unit
        fields = ["type", "name", "army", "hidden"]
        field_classes = {"army": ArmyChoice}

    def prepare(self) -> None:
        if not self.adding:
            del self.fields["heads"], self.fields["army"]


class CharacterForm(PartForm):
    noun = "character"

    class Meta:
        model = Character
        fields = [
            *("name", "dodge", "army", "status", "captor"),
            *("player", "hidden", "description", "note"),
        ]
        field_classes = {"army": ArmyChoice}

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("status") != "captive":
            data["captor"] = None
        return data


class GameSessionForm(PartForm):
    noun = "session"

    class Meta:
        model = GameSession
        fields = ["number", "date", "world_date", "note"]
        widgets = {"date": date_box()}

    def prepare(self) -> None:
        if self.adding:
            last = self.campaign.sessions.aggregate(last=Max("number"))["last"]
            self.initial["date"] = timezone.localdate()
            self.initial["number"] = (last or 0) + 1


FORMS: dict[str, type[PartForm]] = {
    "types": UnitTypeForm,
    "domains": DomainForm,
    "holdings": HoldingForm,
    "armies": ArmyForm,
    "units": UnitForm,
    "characters": CharacterForm,
    "sessions": GameSessionForm,
}
