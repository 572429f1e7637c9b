"""Telling whoever keeps copies of a name that the roster has changed it."""

from typing import Annotated, Literal, NamedTuple

from django.dispatch import Signal
from django.http import HttpRequest
from msgspec import Meta

from campaign.display.words import MAX_NAME
from campaign.models import Posting

Kind = Literal["army", "domain", "character", "place", "type", "unit"]
Name = Annotated[str, Meta(max_length=MAX_NAME, pattern=r"\A[^\x00]*\Z")]


class Rename(NamedTuple):
    kind: Kind
    pk: Annotated[int, Meta(ge=1, le=2**62)]
    was: Name
    now: Name


# Sent by a campaign, with the `request` and its `renames`. Battles cannot be imported from here.
renamed = Signal()


def announce_renames(posting: Posting, request: HttpRequest, back: str) -> None:
    """Of the units that had a name before this posting."""
    changed = (
        posting.amendments.filter(field="name", unit__isnull=False).exclude(was="").order_by("pk")
    )
    if renames := [Rename("unit", *row) for row in changed.values_list("unit", "was", "now")]:
        renamed.send(posting.campaign, request=request, renames=renames, back=back)
