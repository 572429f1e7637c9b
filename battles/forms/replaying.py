"""Going to a day of the war by its date."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campaign.forms.fields import DayField
from campaign.models import Campaign


class PastDayForm(forms.Form):
    def __init__(self, data: Any, campaign: Campaign, first: int) -> None:
        super().__init__(data)
        self.campaign, self.first = campaign, first
        self.fields["on"] = DayField(campaign, label="Go to a day")

    def clean_on(self) -> int:
        day: int = self.cleaned_data["on"]
        if not self.first <= day <= self.campaign.today:
            first, last = map(self.campaign.calendar.write, (self.first, self.campaign.today))
            raise ValidationError(f"Give a day from {first} to {last}.")
        return day
