"""A box for a picture."""

from typing import Any

from django import forms

from campaign.forms.fields import bytes_of
from campaign.forms.uploads import file_box
from campaign.pictures.cleaning import (
    LIMITS,
    MAX_BYTES,
    MAX_SIDE,
    MEDIA_TYPES,
    ONE_AT_A_TIME,
    TOO_LARGE,
    CleanPicture,
    cleaned,
)


class PictureField(forms.FileField):
    """Validate it before taking the campaign's lock: a large picture takes seconds."""

    default_error_messages = {"required": "Choose a picture.", "empty": "That file is empty."}

    def __init__(self, longest: int = MAX_SIDE, **options: Any) -> None:
        self.longest = longest
        # Asked for these, an iPhone sends its HEIC photos as JPEG.
        widget = file_box(",".join(MEDIA_TYPES), MAX_BYTES, TOO_LARGE)
        super().__init__(widget=widget, help_text=LIMITS, **options)

    def clean(self, data: Any, initial: Any = None) -> CleanPicture | None:
        upload = super().clean(data, initial)
        if not upload:
            return None
        with ONE_AT_A_TIME:
            return cleaned(bytes_of(upload, MAX_BYTES), self.longest)
