"""Adding and editing what a campaign keeps."""

from typing import Any, cast

from django import forms
from django.db.models import Max
from django.http import QueryDict
from django.utils import timezone

from campaign.amounts import LEAST_MULTIPLIER, MAX_AMOUNT, MOST_MULTIPLIER, AmountInput
from campaign.display.colours import colour_after
from campaign.display.words import MAX_NAME, listed, number, unused_name, within
from campaign.forms import fields
from campaign.forms.columns import ColumnForm
from campaign.forms.fields import ArmyChoice, date_box
from campaign.forms.known_to import KnownToField
from campaign.forms.parts import PartForm
from campaign.hiding import shows_more
from campaign.models import (
    Army,
    Campaign,
    Character,
    Domain,
    GameSession,
    Place,
    Reminder,
    Unit,
    UnitType,
)
from campaign.places.finding import PlaceFinder
from campaign.places.sides import armies_bound_to
from campaign.roster import commanders
from campaign.roster.finding import ArmyFinder
from campaign.roster.unit_types import ORDINARY_SOLDIER
from campaign.rule_sets import uses
from campaign.time.line import MAX_SPAN
from rules.twelve_d20.strength import FORT, HIT_DIE, MOUNT, derived_value


class UnitTypeForm(PartForm):
    noun, columns_of = "unit type", "type"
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
        fields = ["name", "other_names", "value", "worth", "wage"]

    def prepare(self) -> None:
        if self.adding:
            self.initial.update(ORDINARY_SOLDIER)
            for name, ordinary in ORDINARY_SOLDIER.items():  # for those that are put away
                setattr(self.instance, name, ordinary)
        if "value" not in self.fields:
            del self.fields["hit_dice"], self.fields["mounted"]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if "value" in data:
            data["value"] = derived_value(data["value"], data["mounted"], data.get("hit_dice") or 1)
            if data["value"] > MAX_AMOUNT:
                self.add_error("value", f"With its mount and Hit Dice it passes {MAX_AMOUNT:,}.")
        return data


class DomainForm(PartForm):
    noun = columns_of = "domain"

    class Meta:
        model = Domain
        fields = ["name", "colour", "players", "purse", "hidden", "description", "note"]

    def prepare(self) -> None:
        if self.adding:
            taken = Domain.objects.filter(campaign=self.campaign).count()
            self.initial["colour"] = colour_after(taken)
        self.initial["players"] = self.instance.players or self.instance.linked
        self.fields[
            "players"
        ].help_text = "While they run no other, the whole table has its exact figures."
        said = self.fields["hidden"].help_text
        along = "Its armies and characters go with it. Each place has a setting of its own."
        self.fields["hidden"].help_text = f"{said} {along}".strip()

    def owner(self) -> int | None:
        return cast(int | None, self.instance.pk)

    def edited(self) -> list[str]:
        """A link alone may have ticked that box."""
        return [name for name in super().edited() if name != "players" or name in self.changed_data]


class PlaceForm(PartForm):
    noun = columns_of = "place"
    defence = AmountInput(
        LEAST_MULTIPLIER,
        MOST_MULTIPLIER,
        label="Defence multiplier",
        help_text=f"In 12d20. A fort is {number(FORT)}.",
    )

    class Meta:
        model = Place
        fields = ["name", "domain", "defence", "stronghold", "income", "hidden", "note"]

    def prepare(self) -> None:
        self.fields["income"] = fields.money(self.campaign, f"Income a {self.campaign.period}")
        if not uses(self.campaign, "value"):
            self.fields["defence"].help_text = "How strong a place it is. Open ground is 1."

    def archiving_warning(self) -> str:
        if not (armies := armies_bound_to(self.instance)):
            return ""
        named = listed(within(name) for name in armies[:5]) + " and more" * bool(armies[5:])
        return f"Armies are there, or on their way to it or from it: {named}."

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        holder, hidden = data.get("domain"), data.get("hidden", True)
        if self.adding and holder and shows_more(holder.hidden, hidden):
            warning = f"Players who do not know of {within(holder.name)} will know of this place."
            self.confirm("hidden", warning, "Add it all the same")
        return data


class CommanderForm(PartForm):
    """The commander is typed, so that a new name makes a new character."""

    noun, adds = "army", False

    class Meta:
        model = Army
        fields = ["commander"]

    def prepare(self) -> None:
        everyone = fields.in_campaign(Character, self.campaign, self.instance.commander_id)
        self.characters = list(everyone.values_list("pk", "name", "status", "army"))
        self.characters.sort(key=lambda each: each[3] != self.instance.pk)
        free = (name for _, name, status, _ in self.characters if status == "free")
        self.fields["commander"] = forms.CharField(
            max_length=MAX_NAME, required=False, widget=fields.Suggesting(list(free).copy)
        )
        self.initial["commander"] = next(
            (n for pk, n, *_ in self.characters if pk == self.instance.commander_id), ""
        )

    def clean_commander(self) -> Character | None:
        name = self.cleaned_data["commander"]
        if name == self.initial["commander"]:
            return cast(Character | None, self.instance.commander)
        for pk, known, *_ in self.characters:
            if known.casefold() == name.casefold():
                return Character.objects.get(pk=pk)
        return Character(campaign=self.campaign, name=name) if name else None

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        who = data.get("commander")
        if who and who.pk and who.pk != self.instance.commander_id:
            leaves = Army.objects.filter(commander=who, archived=False).order_by("pk")
            if warning := commanders.warning(who, self._domain(), list(leaves)):
                self.confirm("commander", warning, f"Appoint {who} all the same")
        return data

    def _domain(self) -> Domain | None:
        """The one that the army will belong to, unless that is new."""
        if name := self.cleaned_data.get("new_domain"):
            return ArmyFinder(self.campaign).domains.get(name.casefold())
        return self.cleaned_data.get("domain") if "domain" in self.fields else self.instance.domain


class ArmyForm(CommanderForm):
    adds, columns_of = True, "army"
    new_domain = forms.CharField(label="Or a new domain", max_length=MAX_NAME, required=False)
    field_order = ["name", "domain", "new_domain"]

    class Meta:
        model = Army
        fields = ["name", "domain", "commander", "morale", "hidden", "description", "note"]

    def prepare(self) -> None:
        super().prepare()
        if self.adding:
            self.fields["domain"].required = False
            self.fields["at"] = fields.PlaceField(
                PlaceFinder(self.campaign), label="Stands at", required=False
            )
            self.order_fields(["name", "domain", "new_domain", "commander", "at"])
        else:
            del self.fields["new_domain"]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        new_domain = data.get("new_domain")
        if self.adding and bool(data.get("domain")) == bool(new_domain):
            self.add_error("domain", "Choose a domain or name a new one, but not both.")
        elif new_domain and ArmyFinder(self.campaign).find(data.get("name", ""), new_domain):
            self.add_error("name", "Another army has that name.")
        return data


class ArmyCellsForm(PartForm):
    noun, adds, columns_of = "army", False, "army"

    class Meta:
        model = Army
        fields: list[str] = []


class CopyForm(PartForm):
    noun = "army"

    class Meta:
        model = Army
        fields = ["name", "domain"]

    def __init__(self, data: QueryDict | None, army: Army) -> None:
        taken = army.names_taken() | {army.name.casefold()}
        super().__init__(data, instance=Army(campaign=army.campaign))
        if data is None:
            self.initial.update(name=unused_name(army.name, taken), domain=army.domain_id)


class UnitNoteForm(PartForm):
    """All else about a unit is in its army's grid."""

    noun, adds = "unit", False

    class Meta:
        model = Unit
        fields = ["hidden", "note"]

    def prepare(self) -> None:
        if not isinstance(self.fields["hidden"], KnownToField):
            del self.fields["hidden"]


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
        who, army = self.instance, data.get("army")
        if not self.adding and "army" in data and army != who.army:
            led = Army.objects.filter(commander=who, archived=False).order_by("pk")
            if leaves := [each for each in led if each != army]:
                self.confirm(
                    "army", f"{who} {commanders.leaving(leaves)}.", f"Move {who} all the same"
                )
        return data


class GameSessionForm(PartForm):
    noun = "session"

    class Meta:
        model = GameSession
        fields = ["number", "date", "day", "world_date", "note"]
        widgets = {"date": date_box()}

    def prepare(self) -> None:
        offer_day(self, self.campaign)
        if self.adding:
            self.initial["day"] = self.campaign.day
            last = self.campaign.sessions.aggregate(last=Max("number"))["last"]
            self.initial["date"] = timezone.localdate()
            self.initial["number"] = (last or 0) + 1


class ReminderForm(PartForm):
    noun = "reminder"
    every = fields.WholeNumber(
        1, MAX_SPAN, label="Days until it repeats", required=False, help_text="Empty: only once."
    )

    class Meta:
        model = Reminder
        fields = ["text", "day", "every"]

    def prepare(self) -> None:
        self.fields["day"] = fields.DayField(self.campaign, ahead=True, label="On")


def offer_day(form: forms.ModelForm, campaign: Campaign) -> None:
    """A campaign that keeps time has days. One that does not, or did not then, has words."""
    if campaign.day is None:
        del form.fields["day"]
        return
    form.fields["day"] = fields.DayField(campaign, label="Day in the world", required=False)
    if form.instance.world_date:
        form.fields[
            "world_date"
        ].help_text = "While this is filled in, it is shown in place of the day."
    else:
        del form.fields["world_date"]


FORMS: dict[str, type[PartForm]] = {
    "types": UnitTypeForm,
    "domains": DomainForm,
    "places": PlaceForm,
    "armies": ArmyForm,
    "units": UnitNoteForm,
    "characters": CharacterForm,
    "sessions": GameSessionForm,
    "reminders": ReminderForm,
    "commanders": CommanderForm,
    "cells": ArmyCellsForm,
    "columns": ColumnForm,
}
