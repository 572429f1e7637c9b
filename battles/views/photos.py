"""Photos of the table."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from battles.forms.photos import PhotoForm
from battles.models import Battle, Photo
from battles.play import photos
from battles.replay.record import Record
from battles.views.access import battle_view
from campaign.access import Request
from campaign.pages import panel, posted, stay
from campaign.saving import locking, saved_before


@battle_view
def add_photos(request: Request, battle: Battle) -> HttpResponse:
    form = PhotoForm(posted(request), request.FILES or None, Photo(battle=battle), Record(battle))

    def save() -> None:
        data = form.cleaned_data
        photos.add_photos(
            battle, data["pictures"], data["caption"], data["moment"], data["private"]
        )

    back = battle.url("report")
    return panel(
        request, form, save, title="Add photos", submit="Add", back=back, campaign=battle.campaign
    )


@locking
@battle_view
def edit_photo(request: Request, battle: Battle, key: str) -> HttpResponse:
    if address := saved_before(request):
        return stay(request, address)
    own = battle.photos.select_related("picture").defer("picture__content")
    photo = get_object_or_404(own, picture__key=key)
    form = PhotoForm(posted(request), None, photo, Record(battle))

    def save() -> None:
        if "remove" in request.POST:
            photos.remove_photo(photo)
        else:
            photos.edit_photo(photo, form.cleaned_data["private"])

    return panel(
        request,
        form,
        save,
        title="This photo",
        back=battle.url("report"),
        template="battles/photo.html",
        campaign=battle.campaign,
    )
