"""News that takes days to arrive."""

from django import forms

from campaign.forms import fields
from campaign.time.line import MAX_SPAN


def days_on_the_road(label: str, blank: str = "At once") -> forms.Field:
    box = fields.WholeNumber(0, MAX_SPAN, label=label, required=False)
    box.widget.attrs["placeholder"] = blank
    return box
