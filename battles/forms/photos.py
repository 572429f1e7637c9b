"""Adding photos to a report, and captioning them."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from battles.models import Photo
from battles.replay.record import Record
from battles.secrecy.audience import REFEREE
from battles.secrecy.redaction import redact
from campaign.forms.merging import MergingForm
from campaign.forms.pictures import PictureField

LONGEST_SIDE = 1600  # pixels: enough for a blog, and a campaign file can hold hundreds
MOST_AT_ONCE = 10


class PhotosField(PictureField):
    def __init__(self) -> None:
        super().__init__(LONGEST_SIDE, label="Photos")
        self.widget.allow_multiple_selected = True
        self.widget.attrs["multiple"] = True

    def clean(self, data: Any, initial: Any = None) -> Any:
        if len(data) > MOST_AT_ONCE:
            raise forms.ValidationError(f"Add at most {MOST_AT_ONCE} at once.")
        one = super().clean
        return [one(each) for each in data or [None]]


class PhotoForm(MergingForm, forms.ModelForm):
    moment = forms.ChoiceField(label="It shows", required=False)
    private = forms.BooleanField(label="For referees only", required=False)

    class Meta:
        model = Photo
        fields = ["caption", "moment"]

    def __init__(
        self, data: QueryDict | None, files: MultiValueDict | None, photo: Photo, record: Record
    ) -> None:
        super().__init__(data, files, instance=photo)
        fought = [step.moment for step in redact(record, REFEREE).steps if not step.afterwards]
        moments = dict.fromkeys(filter(None, [*fought, photo.moment]))
        choices = [("", "The whole battle"), *zip(moments, moments, strict=True)]
        self.fields["moment"].choices = choices  # type: ignore[attr-defined]
        if photo.pk:
            self.initial["private"] = not photo.picture.shared
        else:
            self.fields = {"pictures": PhotosField()} | self.fields

    def _merge(self, seen: Any) -> None:
        if self.instance.pk:
            super()._merge(seen)
