"""Offering to take a change back, or to redo it, on the page where the referee lands."""

from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from campaign.models import Posting


def reversal_address(posting: Posting, back: str) -> str:
    """Of the page that reverses this posting, and then leads to `back`."""
    args = [posting.campaign_id, posting.pk]
    return reverse("take_back_posting", args=args, query={"back": back})


def offer_to_reverse(request: HttpRequest, done: str, posting: Posting, back: str) -> None:
    verb = "Redo" if posting.kind == "reversal" else "Take it back"
    link = format_html('{} <a href="{}">{}</a>', done, reversal_address(posting, back), verb)
    messages.success(request, link)
