from django import forms

from campaign.forms.fields import PUBLIC, text_box
from campaign.forms.merging import MergingForm
from campaign.models import GameSession


class RecapForm(MergingForm, forms.ModelForm):
    class Meta:
        model = GameSession
        fields = ["title", "words", "shared"]
        widgets = {"words": text_box(10)}
        help_texts = {"words": PUBLIC}
