"""What the referee tells players of others."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from battles.models import MAX_SIGHTING, Sighting
from campaign.display.words import within
from campaign.forms import fields
from campaign.forms.merging import MergingForm
from campaign.forms.sighted import days_on_the_road
from campaign.hiding import TABLE, knows
from campaign.models import Campaign, Domain
from campaign.places.finding import PlaceFinder
from campaign.readers import run_by_players


class SightingForm(forms.Form):
    words = forms.CharField(
        label="What they hear",
        max_length=MAX_SIGHTING,
        widget=fields.text_box(2, placeholder="Riders under a black banner, heading north"),
        help_text="True or false, it looks the same to them, and never follows the real army.",
    )
    domain: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label="Tell", required=False, empty_label="Everyone"
    )
    size = fields.WholeNumber(1, label="About how many", required=False)

    def __init__(self, data: QueryDict | None, campaign: Campaign, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.today = campaign.day
        # One that has lost its players stays on offer, or saving would tell everyone.
        chosen = Domain.objects.filter(campaign=campaign, pk=initial.get("domain") or 0)
        self.fields["domain"].queryset = chosen | run_by_players(campaign.pk)  # type: ignore[attr-defined]
        self.fields["place"] = fields.PlaceField(
            PlaceFinder(campaign), required=False, help_text="A new name makes a new place."
        )
        if campaign.day is not None:
            self.fields["day"] = fields.DayField(campaign, label="Seen on", required=False)
        if campaign.takes_orders or initial.get("days"):
            self.fields["days"] = days_on_the_road("Days until it reaches them")
        self.order_fields(["words", "place", "day", "size", "domain", "days"])

    def clean_words(self) -> str:
        return " ".join(self.cleaned_data["words"].split())

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        place, domain = data.get("place"), data.get("domain")
        if place and not knows(domain.key if domain else TABLE, place.hidden):
            whom = f"the players of {within(domain.name)}" if domain else "players"
            self.add_error(
                "place",
                f"{place} is hidden from {whom}. Name another place, or stop hiding it first.",
            )
        return data

    def clean_day(self) -> int | None:
        day: int | None = self.cleaned_data["day"]
        if day is not None and day > (self.today or 0):
            raise ValidationError("That day is still to come. Give today or an earlier one.")
        # One that was told before the campaign had a date stays without.
        undated = "day" in self.initial and self.initial["day"] is None
        return self.today if day is None and not undated else day

    def fill(self, sighting: Sighting) -> Sighting:
        for name in self.fields.keys() - {"place", "days"}:
            setattr(sighting, name, self.cleaned_data[name])
        return sighting

    def days(self) -> int | None:
        """None, if when it arrives was left as it is."""
        return self.cleaned_data["days"] or 0 if "days" in self.changed_data else None


class EditSightingForm(MergingForm, SightingForm):
    pass
