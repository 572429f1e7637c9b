"""The calendar, and how long wounds and wages take."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from campaign.display.calendar import (
    KINDS,
    MAX_MONTHS_TEXT,
    Calendar,
    days_in,
    read_months,
)
from campaign.forms import fields
from campaign.forms.fields import text_box
from campaign.forms.merging import MergingForm
from campaign.models import Campaign
from campaign.places.marches import MAX_MARCH
from campaign.time.line import MAX_SPAN


class CalendarForm(MergingForm, forms.ModelForm):
    calendar_kind = forms.ChoiceField(label="Calendar", choices=KINDS, widget=forms.RadioSelect)
    months = forms.CharField(
        label="Your own months, with their days",
        max_length=MAX_MONTHS_TEXT,
        required=False,
        widget=text_box(2, placeholder="Thaw 30, Seedtime 31, Midsummer 1"),
    )
    today = forms.CharField(
        label="Today is",
        max_length=120,
        help_text="Such as Day 1, 14 October 1066 or 12 Seedtime 871. This only names the day: "
        "no time passes, and everything keeps its distance from today.",
    )
    recovery_days = fields.WholeNumber(
        1,
        MAX_MARCH,
        label="Days that wounds take",
        required=False,
        help_text="Empty: until you say.",
    )
    period_days = fields.WholeNumber(
        1,
        MAX_SPAN,
        label="Days between paydays",
        required=False,
        help_text="Empty: the first of each month.",
    )
    next_payday = forms.CharField(
        max_length=120, required=False, help_text="Only with so many days between them."
    )
    field_order = [
        "calendar_kind",
        "months",
        "today",
        "era",
        "recovery_days",
        "coin",
        "period",
        "period_days",
    ]

    class Meta:
        model = Campaign
        fields = [
            "calendar_kind",
            "months",
            "era",
            "recovery_days",
            "coin",
            "period",
            "period_days",
        ]
        labels = {"period": "A wage is for one"}
        help_texts = {"era": "Written after the year.", "period": "Such as month or week."}

    def __init__(self, data: QueryDict | None, campaign: Campaign) -> None:
        super().__init__(data, instance=campaign)
        self.day = campaign.today
        self.initial["today"] = campaign.calendar.write(self.day)

    def clean_months(self) -> str:
        read_months(self.cleaned_data["months"])
        return str(self.cleaned_data["months"])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        kind, months = data["calendar_kind"], read_months(data["months"])
        if kind == "own" and not months:
            raise ValidationError({"months": "List the months, as in “Thaw 30, Seedtime 31”."})
        if kind != "own" and months and "months" in self.changed_data:
            raise ValidationError(
                {"months": "To use these, choose “Your own months” above. Or empty this box."}
            )
        if "period" in self.changed_data and "period_days" not in self.changed_data:
            data["period_days"] = days_in(data["period"], data["period_days"])
        calendar = Calendar(kind, months, data["era"])
        # A year that is left out stays as it was.
        year = self.instance.calendar.year(self.day)
        sample = calendar.new_year((1066 if kind == "gregorian" else 1) if year is None else year)
        try:
            # Only the era may have been changed, which today's name then still has the old way.
            typed = data["today"].removesuffix(f" {self.initial['era']}")
            data["day_offset"] = calendar.read(typed, sample) - self.day
        except ValidationError as error:
            raise ValidationError({"today": error}) from error
        data["payday"] = self.instance.payday
        if data["next_payday"]:
            try:
                data["payday"] = calendar._replace(offset=data["day_offset"]).read(
                    data["next_payday"], self.day
                )
            except ValidationError as error:
                raise ValidationError({"next_payday": error}) from error
        return data

    def settings(self) -> list[str]:
        """Those that it has set on the campaign."""
        campaign, data = self.instance, self.cleaned_data
        campaign.day, campaign.day_offset, campaign.payday = (
            self.day,
            data["day_offset"],
            data["payday"],
        )
        return [*self.Meta.fields, "day", "day_offset", "payday"]
