"""The calendar, and how long wounds and wages take."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from datetime import MAXYEAR, MINYEAR, date
from itertools import islice
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from campaign.display.calendar import KINDS, Calendar, stored_past
from campaign.display.months import (
    MAX_LEAP_EVERY,
    MAX_MONTHS_TEXT,
    MAX_WEEKDAYS_TEXT,
    Month,
    read_months,
    read_weekdays,
)
from campaign.display.typed_days import MAX_TYPED
from campaign.display.words import folded
from campaign.forms import fields, pay_period
from campaign.forms.fields import text_box
from campaign.forms.merging import MergingForm
from campaign.models import Campaign
from campaign.places.marches import MAX_MARCH
from campaign.roster.purses import paydays
from campaign.time import redating
from campaign.time.line import MAX_SPAN

_REAL_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


@contextmanager
def _about(box: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValidationError({box: error}) from error


class CalendarForm(MergingForm, forms.ModelForm):
    calendar_kind = forms.ChoiceField(label="Calendar", choices=KINDS, widget=forms.RadioSelect)
    months = forms.CharField(
        label="Your own months, with their days",
        max_length=MAX_MONTHS_TEXT,
        required=False,
        widget=text_box(2, placeholder="Thaw 28 (29), Seedtime 31, Yulefest 12 (festival)"),
        help_text="Thaw 28 (29) has 29 days in a leap year. A festival has no payday: "
        "it is anything of a week or less, or marked (festival).",
    )
    today = forms.CharField(
        label="Today is",
        max_length=MAX_TYPED,
        help_text="Such as Day 1, 14 October 1066 or 12 Seedtime 871. "
        "This only names the day: no time passes.",
    )
    leap_every = fields.WholeNumber(
        2, MAX_LEAP_EVERY, label="Years between leap years", required=False
    )
    weekdays = forms.CharField(
        label="Weekdays, in order", max_length=MAX_WEEKDAYS_TEXT, required=False
    )
    weekday = forms.CharField(label="Today’s weekday", max_length=MAX_WEEKDAYS_TEXT, required=False)
    recovery_days = fields.WholeNumber(
        1,
        MAX_MARCH,
        label="Days that wounds take",
        required=False,
        help_text="Empty: until you say.",
    )
    period = forms.ChoiceField(label="A wage is for one")
    period_days = fields.WholeNumber(1, MAX_SPAN, label="If so many days", required=False)
    next_payday = forms.CharField(
        max_length=MAX_TYPED, required=False, help_text="Later ones follow from it."
    )

    class Meta:
        model = Campaign
        fields = ["calendar_kind", "months", "leap_every", "era", "weekdays"]
        fields += ["recovery_days", "coin"]
        help_texts = {"era": "Written after the year."}

    def __init__(self, data: QueryDict | None, campaign: Campaign) -> None:
        super().__init__(data, instance=copy(campaign))
        self.campaign, self.was, self.day = campaign, campaign.calendar, campaign.today
        period = pay_period.chosen(campaign)
        self.fields["period"].choices = pay_period.choices(campaign)  # type: ignore[attr-defined]
        self.initial = {
            **self.initial,
            "today": self.was.write(self.day),
            "weekday": self.was.weekday(self.day),
            "period": period,
            "period_days": campaign.period_days if period == pay_period.COUNTED else None,
        }
        # What it has understood so far, to be shown before it is saved.
        self.calendar: Calendar | None = None if self.is_bound else self.was
        self.redated: list[redating.Redated] = []
        if self.was.past and not self.is_bound:
            self.redated = redating.past_dates(campaign, self.was, self.was._replace(past=()), True)
        self.to_come: list[redating.Redated] = []
        self.can_keep = True
        self.undecided = self.only_checking = False
        self.paydays = [] if self.is_bound else list(islice(paydays(campaign), 3))

    def check(self) -> None:
        """Read it only to show what it would do."""
        self.only_checking = True
        self.full_clean()

    @property
    def months_read(self) -> tuple[Month, ...]:
        typed = self.cleaned_data if self.is_bound else self.initial
        return read_months(typed.get("months", "")) if typed.get("calendar_kind") == "own" else ()

    def clean_months(self) -> str:
        read_months(self.cleaned_data["months"])
        return str(self.cleaned_data["months"])

    def clean_weekdays(self) -> str:
        read_weekdays(self.cleaned_data["weekdays"])
        return str(self.cleaned_data["weekdays"])

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        now = self._with_weekdays(self._naming_today(self._months()))
        self.calendar = calendar = self._with_its_past(now)
        after = self.instance
        after.day = self.day
        for name in self.Meta.fields:  # sooner than Django would, as the paydays depend on them
            setattr(after, name, self.cleaned_data[name])
        after.day_offset, after.weekday_offset = calendar.offset, calendar.weekday_offset
        after.past_calendars = stored_past(calendar)
        self._set_paydays(after, calendar)
        self.paydays = list(islice(paydays(after), 3))
        if self.undecided and not self.only_checking:
            raise ValidationError(
                "Nothing is saved yet, as this bears on earlier dates. See below, and save again."
            )
        return self.cleaned_data

    def _months(self) -> Calendar:
        data = self.cleaned_data
        kind, months = data["calendar_kind"], read_months(data["months"])
        leaping = [month for month in months if month.leap_days]
        if kind == "own" and not months:
            raise ValidationError({"months": "List the months, as in “Thaw 30, Seedtime 31”."})
        if kind != "own" and months and "months" in self.changed_data:
            raise ValidationError(
                {"months": "To use these, choose “Your own months” above. Or empty this box."}
            )
        if kind == "own" and leaping and not data["leap_every"]:
            raise ValidationError(
                {"leap_every": f"Say how often {leaping[0].name} is longer, such as 4."}
            )
        if data["leap_every"] and not leaping:
            raise ValidationError(
                {"leap_every": "Give one of your months a leap day, as in “Thaw 28 (29)”."}
            )
        return Calendar(kind, months, data["era"], leap_every=data["leap_every"])

    def _naming_today(self, calendar: Calendar) -> Calendar:
        if not self._redrawn(calendar) and "today" not in self.changed_data:
            return calendar._replace(offset=self.was.offset)
        # A year that is left out stays as it was, and +6 counts from today's old name.
        year = self.was.year(self.day)
        if calendar.kind == "gregorian":
            year = min(max(1066 if year is None else year, MINYEAR), MAXYEAR)
        near = 1 if calendar.kind == "plain" else calendar.new_year(1 if year is None else year)
        with suppress(ValidationError):
            near = calendar.read(self.was._replace(era="").write(self.day), near)
        # The era may have been changed too, which today's name then still has the old way.
        typed = self.cleaned_data["today"].removesuffix(f" {self.was.era}")
        with _about("today"):
            return calendar._replace(offset=calendar.read(typed, near) - self.day)

    def _redrawn(self, now: Calendar) -> bool:
        was = self.was
        return (now.kind, now.months, now.leap_every) != (was.kind, was.months, was.leap_every)

    def _with_weekdays(self, calendar: Calendar) -> Calendar:
        weekdays = read_weekdays(self.cleaned_data["weekdays"])
        names, typed = list(map(folded, weekdays)), folded(self.cleaned_data["weekday"])
        if "weekday" not in self.changed_data or not typed:
            if not weekdays:
                return calendar
            if calendar.kind == "gregorian" and set(names) == set(_REAL_WEEKDAYS):
                count = self.day + calendar.offset
                typed = _REAL_WEEKDAYS[(count - date.min.toordinal()) % 7]
        if typed not in names:
            raise ValidationError({"weekday": "Say which of the listed weekdays today is."})
        offset = (names.index(typed) - self.day) % len(names)
        return calendar._replace(weekdays=weekdays, weekday_offset=offset)

    def _with_its_past(self, now: Calendar) -> Calendar:
        """The past stays as it was written, unless the referee asks."""
        was, choice = self.was, self.data.get("past")
        changed = self._redrawn(now) or now.offset != was.offset
        if not changed and not was.past:
            return now
        corrected = now.kind == was.kind and self._redrawn(now)
        self.redated = redating.past_dates(self.campaign, was, now, corrected or bool(was.past))
        self.to_come = redating.dates_to_come(self.campaign, was, now)
        if changed:
            kept = redating.keeping_the_past(was, now, self.day)
        else:
            kept = now._replace(past=was.past)
        self.can_keep = kept is not None
        if choice == "rewrite" or (changed and not self.redated):
            return now
        self.undecided = changed and not (kept and choice == "keep")
        return kept or now

    def _period(self, calendar: Calendar) -> pay_period.Period:
        choice, days = self.cleaned_data["period"], self.cleaned_data["period_days"]
        counted = days and "period_days" in self.changed_data
        if choice == pay_period.COUNTED or (counted and "period" not in self.changed_data):
            if not days:
                raise ValidationError({"period_days": "Say how many days."})
            return pay_period.of_days(days)
        named = pay_period.named(len(calendar.weekdays) or 7)
        period = named.get(choice) or pay_period.present(self.campaign)
        if counted and days != period.period_days:
            raise ValidationError({"period_days": "Choose “So many days”, or empty this box."})
        return period

    def _set_paydays(self, after: Campaign, calendar: Calendar) -> None:
        period = self._period(calendar)
        after.period, after.period_days, after.paid_yearly = period
        if period[1:] != pay_period.present(self.campaign)[1:]:
            after.first_payday = None
        elif after.first_payday is not None and after.period_days is None:
            after.first_payday = redating.same_date(
                self.was, calendar, self.day, after.first_payday
            )
        if typed := self.cleaned_data["next_payday"]:
            with _about("next_payday"):
                day = calendar.read(typed, self.day, "ahead")
                if day <= self.day:
                    raise ValidationError("Give a day that is still to come.")
            after.first_payday = None
            if day != next(paydays(after)):
                after.payday = after.first_payday = day

    def settings(self) -> list[str]:
        """Those that it has set on its copy of the campaign."""
        calendar = ["day", "day_offset", "weekday_offset", "past_calendars"]
        return [*self.Meta.fields, *calendar, *pay_period.Period._fields, "payday", "first_payday"]
