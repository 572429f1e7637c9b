"""The preview of time passing, and the day of a change."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from campaign.forms import fields
from campaign.forms.merging import MergingForm
from campaign.models import Campaign, Posting
from campaign.time import due
from campaign.time.line import MAX_SPAN, Due
from campaign.time.preview import Preview


class SpanForm(forms.Form):
    days = fields.WholeNumber(1, MAX_SPAN, label="Days")


class PassingForm(forms.Form):
    """A box that is left alone stands as it was previewed."""

    reason = fields.reason()

    def __init__(self, data: QueryDict | None, campaign: Campaign, lines: list[Due]) -> None:
        super().__init__(data)
        self.campaign, self.lines = campaign, lines
        self.refused: dict[str, str] = {}
        self.preview = Preview(lines)

    def is_changed(self, lines: list[Due]) -> bool:
        return any(self.data.get(n.key) or f"keep-{n.key}" not in self.data for n in lines)

    def asking(self, key: str) -> dict[str, str]:
        return fields.asking_about_day(self.campaign, key, "ahead")

    def clean(self) -> dict[str, Any]:
        kept = {}
        for line in (line for line in self.lines if f"keep-{line.key}" in self.data):
            typed, change = self.data.get(line.key, "").strip(), due.KINDS[line.kind].changed
            try:
                kept[line.key] = change(self.campaign, line, typed) if typed else line
            except ValidationError as error:
                self.refused[line.key] = error.messages[0]
        if self.refused:
            raise ValidationError("Something below needs changing, so no time has passed.")
        capped = [key for key in kept if f"cap-{key}" in self.data]
        return self.cleaned_data | {"lines": self.preview.to_post(self.lines, kept, capped)}


class PostingDayForm(MergingForm, forms.Form):
    def __init__(self, data: QueryDict | None, posting: Posting) -> None:
        super().__init__(data, initial={"day": posting.day})
        self.fields["day"] = fields.DayField(posting.campaign)
