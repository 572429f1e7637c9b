"""The map's picture, and its pins."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaign.forms import fields
from campaign.forms.confirming import ConfirmingForm
from campaign.forms.pictures import PictureField
from campaign.models import Campaign, Place
from campaign.places.finding import PlaceFinder


class MapForm(forms.Form):
    picture = PictureField(label="A picture of the map")


class PlayersMapForm(forms.Form):
    players_picture = PictureField(label="A picture of the same ground, without your secrets")


class Share(forms.FloatField):
    """Typed as a percentage, and cleaned to a fraction."""

    def __init__(self, label: str) -> None:
        keys = ("required", "invalid", "min_value", "max_value")
        super().__init__(
            label=label,
            min_value=0,
            max_value=100,
            widget=forms.NumberInput({"class": "short"}),
            error_messages=dict.fromkeys(keys, "Type a number from 0 to 100."),
        )

    def clean(self, value: Any) -> float:
        return round(float(super().clean(value)) / 100, 6)


class PinForm(ConfirmingForm, forms.Form):
    """For this place, or else for one that is typed."""

    x = Share("% from the left")
    y = Share("% from the top")

    def __init__(
        self, data: QueryDict | None, campaign: Campaign, place: Place | None, clicked: QueryDict
    ) -> None:
        super().__init__(data)
        self.place = place
        for name in ("x", "y"):
            share = getattr(place, name, None)
            self.initial[name] = clicked.get(name, "")[:10] or (
                50 if share is None else f"{share * 100:g}"
            )
        if place is None:
            self.fields["place"] = fields.PlaceField(
                PlaceFinder(campaign), help_text="A new name makes a new place."
            )
            self.fields["hide"] = forms.BooleanField(label="Hide it from players", required=False)
            self.order_fields(["place"])

    def clean(self) -> dict[str, Any]:
        place = self.cleaned_data.get("place")
        if place and place.x is not None and not place.archived:
            self.confirm("place", f"{place} has a pin already.", "Move that pin here")
        return self.cleaned_data
