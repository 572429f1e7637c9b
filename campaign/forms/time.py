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
from campaign.time.reckoning import Choices, Reckoning


class SpanForm(forms.Form):
    days = fields.WholeNumber(1, MAX_SPAN, label="Days")


class PassingForm(forms.Form):
    """A box that is left alone stands as it was previewed."""

    reason = fields.reason()

    def __init__(
        self, data: QueryDict | None, campaign: Campaign, end: int, lines: list[Due], as_sent: bool
    ) -> None:
        """Unless the lines are `as_sent`, their keys may be new, and so all of them are ticked."""
        super().__init__(data)
        self.campaign, self.lines, self.as_sent = campaign, lines, as_sent
        self.refused: dict[str, str] = {}
        self.preview = Preview(lines)
        self.has_sums = any(line.shares for line in lines)
        self.reckoning = Reckoning(campaign, end, lines, self._choices())

    def _choices(self) -> Choices:
        kept, typed = {}, set()
        for line in filter(self.keeps, self.lines):
            kept[line.key] = line
            if text := self.data.get(line.key, "").strip():
                try:
                    kept[line.key] = due.KINDS[line.kind].changed(self.campaign, line, text)
                    typed.add(line.key)
                except ValidationError as error:
                    self.refused[line.key] = error.messages[0]
        return Choices(kept, typed, {key for key in kept if f"cap-{key}" in self.data})

    def keeps(self, line: Due) -> bool:
        ticked = not self.as_sent or f"keep-{line.key}" in self.data
        return not line.armies and (ticked or line.key in self.preview.unboxed)

    def is_changed(self, lines: list[Due]) -> bool:
        return any(self.data.get(n.key) or f"keep-{n.key}" not in self.data for n in lines)

    def asking(self, key: str) -> dict[str, str]:
        return fields.asking_about_day(self.campaign, key, "ahead")

    def clean(self) -> dict[str, Any]:
        if self.refused:
            raise ValidationError("Something below needs changing, so no time has passed.")
        return self.cleaned_data | {"lines": self.reckoning.lines}


class PostingDayForm(MergingForm, forms.Form):
    def __init__(self, data: QueryDict | None, posting: Posting) -> None:
        super().__init__(data, initial={"day": posting.day})
        self.fields["day"] = fields.DayField(posting.campaign)
