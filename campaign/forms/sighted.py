"""News that takes days to arrive, and the sightings that are offered when armies meet."""

from collections.abc import Sequence
from typing import NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from campaign.forms import fields
from campaign.time.encounters import Offer
from campaign.time.line import MAX_SPAN


def days_on_the_road(label: str, blank: str = "At once") -> forms.Field:
    box = fields.WholeNumber(0, MAX_SPAN, label=label, required=False)
    box.widget.attrs["placeholder"] = blank
    return box


class OfferForm(forms.Form):
    tell = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict | None, offer: Offer) -> None:
        prefix = f"sighted-{offer.key}"
        # One that the page did not have yet starts as it is offered.
        sent = data if data and f"{prefix}-words" in data else None
        super().__init__(sent, prefix=prefix, initial={"words": offer.words})
        self.offer, self.fields["tell"].label = offer, offer.label
        self.fields["words"] = forms.CharField(
            label="What they hear", max_length=offer.longest, required=False
        )
        self.fields["days"] = days_on_the_road("Days until it reaches them")

    def clean_words(self) -> str:
        words = " ".join(self.cleaned_data["words"].split())
        if self.cleaned_data["tell"] and not words:
            raise ValidationError("Say what they hear, or untick it.")
        return words


class Chosen(NamedTuple):
    offer: Offer
    words: str
    days: int


def offer_forms(data: QueryDict | None, offers: Sequence[Offer]) -> list[OfferForm]:
    return [OfferForm(data, offer) for offer in offers]


def chosen(offered: Sequence[OfferForm], until: int) -> list[Chosen]:
    """Those that are ticked, of encounters up to that day."""
    ticked = [f for f in offered if f["tell"].data and f.offer.encounter.day <= until]
    if not all(form.is_valid() for form in ticked):
        raise ValidationError("A sighting below needs changing, so nothing was saved.")
    return [Chosen(f.offer, f.cleaned_data["words"], f.cleaned_data["days"] or 0) for f in ticked]
