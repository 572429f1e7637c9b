"""Keeping pictures, and sending them to whoever a view has let in."""

from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response

from campaign import ledger
from campaign.models import Campaign, Picture
from campaign.pictures.cleaning import CleanPicture
from campaign.pictures.copies import small_copy

_YEAR = 365 * 24 * 60 * 60


def replace(campaign: Campaign, role: str, picture: CleanPicture, shared: bool = False) -> None:
    with ledger.locked(campaign):
        remove(campaign, role)
        campaign.pictures.create(role=role, shared=shared, **picture._asdict())


def share(campaign: Campaign, key: str, shared: bool) -> None:
    """By its key, so that a picture which has taken its place is not shared unseen."""
    with ledger.locked(campaign):
        campaign.pictures.filter(key=key).update(shared=shared)


def remove(campaign: Campaign, *roles: str) -> None:
    with ledger.locked(campaign):
        campaign.pictures.filter(role__in=roles).delete()


def picture_response(request: HttpRequest, picture: Picture) -> HttpResponse:
    """For an address that holds its key, and so never shows any other picture."""
    tag = f'"{picture.key}"'
    response = get_conditional_response(request, tag)
    if response is None and "small" in request.GET:
        response = HttpResponse(small_copy(picture.pk, picture.key), "image/jpeg")
    elif response is None:
        response = HttpResponse(bytes(picture.content), picture.media_type)
    response["ETag"] = tag
    response["Cache-Control"] = f"private, max-age={_YEAR}, immutable"
    return response
