"""Offering a next step, such as taking a change back, on the page where the referee lands."""

from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from campaign.display.words import within
from campaign.hiding import knows
from campaign.models import Army, Place, Posting


def reversal_address(posting: Posting, back: str) -> str:
    """Of the page that reverses this posting, and then leads to `back`."""
    args = [posting.campaign_id, posting.pk]
    return reverse("take_back_posting", args=args, query={"back": back})


def offer_to_reverse(request: HttpRequest, done: str, posting: Posting, back: str) -> None:
    verb = "Redo" if posting.kind == "reversal" else "Take it back"
    link = format_html('{} <a href="{}">{}</a>', done, reversal_address(posting, back), verb)
    messages.success(request, link)


def offer_to_tell(request: HttpRequest, army: Army, place: Place) -> None:
    """If players have just had an army of theirs sent to a place that they do not know."""
    domain = army.domain
    if (
        domain.run_by_players
        and knows(domain.key, army.secret)
        and not knows(domain.key, place.hidden)
    ):
        address = reverse("tell_of_place", args=[army.campaign_id, place.pk, domain.pk])
        words = f"The players of {within(domain.name)} do not know of {within(place.name)}."
        messages.warning(request, format_html('{} <a href="{}">Tell them</a>', words, address))
