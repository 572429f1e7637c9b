import re

from django import forms

from campaign.forms.fields import PUBLIC, text_box
from campaign.forms.merging import MergingForm
from campaign.models import GameSession
from campaign.recap_lines import CHOICES

_KEYS = re.compile(r"[0-9a-f]{10,16}( [0-9a-f]{10,16})*")


class RecapForm(MergingForm, forms.ModelForm):
    class Meta:
        model = GameSession
        fields = ["title", "words", "shared"]
        widgets = {"words": text_box(10)}
        help_texts = {"words": PUBLIC}


class LinesForm(forms.Form):
    """One button, named for the choice, with the keys of the lines as its value."""

    def clean(self) -> None:
        pressed = [name for name in CHOICES if name in self.data]
        if len(pressed) != 1 or not _KEYS.fullmatch(self.data[pressed[0]]):
            raise forms.ValidationError("Choose what becomes of a line.")
        self.chosen: tuple[str, list[str]] = pressed[0], self.data[pressed[0]].split()
