"""Keeping pictures, and sending them to whoever a view has let in."""

from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response

from campaign import ledger
from campaign.models import Campaign, Picture
from campaign.pictures.cleaning import CleanPicture

_YEAR = 365 * 24 * 60 * 60


def replace(campaign: Campaign, role: str, picture: CleanPicture) -> None:
    with ledger.locked(campaign):
        remove(campaign, role)
        campaign.pictures.create(role=role, **picture._asdict())


def remove(campaign: Campaign, role: str) -> None:
    with ledger.locked(campaign):
        campaign.pictures.filter(role=role).delete()


def picture_response(request: HttpRequest, picture: Picture) -> HttpResponse:
    """For an address that holds its key, and so never shows any other picture."""
    tag = f'"{picture.key}"'
    response = get_conditional_response(request, tag)
    if response is None:
        response = HttpResponse(bytes(picture.content), picture.media_type)
    response["ETag"] = tag
    response["Cache-Control"] = f"private, max-age={_YEAR}, immutable"
    return response
