"""A box for a file."""

from django import forms
from django.conf import settings


def file_box(accept: str, most: int, refusal: str) -> forms.FileInput:
    """uploads.js holds back a file of over `most` bytes, and shows `refusal`."""
    return forms.FileInput(
        {
            "accept": accept,
            "data-most": most,
            "data-refusal": refusal,
            "data-most-together": settings.MAX_CAMPAIGN_BYTES,  # all that a request can carry
        }
    )
