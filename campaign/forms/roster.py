"""Adding and editing what a campaign keeps."""

from fractions import Fraction
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Max

from campaign import changes, ledger
from campaign.amounts import MAX_AMOUNT, AmountInput
from campaign.colours import colour_after
from campaign.forms import fields
from campaign.forms.fields import ArmyChoice, date_box
from campaign.importing import Homes
from campaign.models import Army, Character, Domain, GameSession, Handover, Holding, Unit, UnitType
from campaign.models.campaigns import MAX_NAME
from campaign.unit_types import ORDINARY_SOLDIER
from rules.twelve_d20.strength import FORT, derived_value

LEAST_MULTIPLIER, MOST_MULTIPLIER = Fraction(1, 100), 100


class PartForm(forms.ModelForm):
    """Its instance, new or not, already belongs to a campaign, which limits every choice."""

    noun = ""
    unique_within: tuple[str, ...] | None = None  # fields that, with the name, must differ
    through_ledger: tuple[str, ...] = ()

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.campaign, self.adding = self.instance.campaign, self.instance.pk is None
        for name, field in self.fields.items():
            if isinstance(field, forms.ModelChoiceField):
                field.empty_label = "Choose…" if field.required else "None"
            if isinstance(field, ArmyChoice):
                field.offer(self.campaign, self.instance.serializable_value(name))
            elif isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                keep = self.instance.serializable_value(name)
                field.queryset = fields.in_campaign(field.queryset.model, self.campaign, keep)
            elif name in ("description", "note"):
                field.widget = fields.text_box()
                field.help_text = fields.PUBLIC if name == "description" else fields.PRIVATE
            # A form left open through a battle must not put these back as they were.
            field.show_hidden_initial = name in self.through_ledger and not self.adding
        self.prepare()

    def prepare(self) -> None:
        pass

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.unique_within is not None and "name" in data:
            same = {name: data.get(name) for name in self.unique_within}
            rivals = fields.in_campaign(type(self.instance), self.campaign).filter(**same)
            names = rivals.exclude(pk=self.instance.pk).values_list("name", flat=True)
            if data["name"].casefold() in map(str.casefold, names):
                self.add_error("name", f"Another {self.noun} has that name.")
        return data

    def keep(self) -> None:
        own = [name for name in self._meta.fields or () if name not in self.through_ledger]
        self.instance.save(update_fields=None if self.adding else own)


class UnitTypeForm(PartForm):
    noun = "unit type"
    unique_within = ()
    mounted = forms.BooleanField(label="Add 4 for a mount", required=False)
    hit_dice = fields.WholeNumber(
        1, 100, label="Hit Dice", required=False, help_text="Each one past the first adds 4."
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
    unique_within = ()

    class Meta:
        model = Domain
        fields = ["name", "colour", "players", "hidden", "description", "note"]

    def prepare(self) -> None:
        if self.adding:
            taken = Domain.objects.filter(campaign=self.campaign).count()
            self.initial["colour"] = colour_after(taken)


class HoldingForm(PartForm):
    noun = "holding"
    unique_within = ("domain",)
    through_ledger = ("domain",)
    defence = AmountInput(
        LEAST_MULTIPLIER, MOST_MULTIPLIER, label="Defence multiplier", help_text="A fort is 1.5."
    )

    class Meta:
        model = Holding
        fields = ["name", "domain", "defence", "stronghold"]

    def prepare(self) -> None:
        self.giver = self.instance.domain_id
        if self.adding:
            self.initial["defence"] = FORT

    def keep(self) -> None:
        super().keep()
        holding = self.instance
        if not self.adding and "domain" in self.changed_data and holding.domain_id != self.giver:
            handover = Handover(holding=holding, giver_id=self.giver, taker=holding.domain)
            ledger.post(self.campaign, "transfer", handovers=[handover])


class ArmyForm(PartForm):
    noun = "army"
    unique_within = ("domain",)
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
        return data

    def keep(self) -> None:
        if name := self.cleaned_data.get("new_domain"):
            self.instance.domain = Homes(self.campaign).domain(name)
        super().keep()


class UnitForm(PartForm):
    noun = "unit"
    heads = fields.WholeNumber(1)
    key = fields.once_key()
    field_order = ["type", "heads"]

    class Meta:
        model = Unit
        fields = ["type", "name", "army", "hidden"]
        field_classes = {"army": ArmyChoice}

    def prepare(self) -> None:
        if not self.adding:
            del self.fields["heads"], self.fields["key"], self.fields["army"]

    def keep(self) -> None:
        if not self.adding:
            self.instance.save(update_fields=["type", "name", "hidden"])
        elif not self.campaign.postings.filter(key=(key := self.cleaned_data["key"])).exists():
            super().keep()
            changes.change(self.instance, "muster", self.cleaned_data["heads"], key=key)


class CharacterForm(PartForm):
    noun = "character"
    through_ledger = ("status", "captor")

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

    def keep(self) -> None:
        super().keep()
        if not self.adding and set(self.through_ledger) & set(self.changed_data):
            now = Character.objects.get(pk=self.instance.pk)
            fate = ledger.fate_of(now, self.instance.status, self.instance.captor_id)
            if (fate.status, fate.captor_id) != (fate.was, fate.was_held_by_id):
                ledger.post(self.campaign, "correct", fates=[fate])


class GameSessionForm(PartForm):
    noun = "session"

    class Meta:
        model = GameSession
        fields = ["number", "date", "world_date", "note"]
        widgets = {"date": date_box()}

    def prepare(self) -> None:
        if self.adding:
            last = self.campaign.sessions.aggregate(last=Max("number"))["last"]
            self.initial["number"] = (last or 0) + 1

    def keep(self) -> None:
        others = self.campaign.sessions.exclude(pk=self.instance.pk)
        if others.filter(number=self.instance.number).exists():
            raise ValidationError({"number": "Another session has that number."})
        super().keep()


FORMS: dict[str, type[PartForm]] = {
    "types": UnitTypeForm,
    "domains": DomainForm,
    "holdings": HoldingForm,
    "armies": ArmyForm,
    "units": UnitForm,
    "characters": CharacterForm,
    "sessions": GameSessionForm,
}
