"""The map's page, its pins, and the campaign's pictures."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign import ledger
from campaign.access import Request, campaign_for, part_for
from campaign.display.calendar import FIRST_DAY
from campaign.forms.map import MapForm, PinForm, PlayersMapForm
from campaign.models import Picture, Place
from campaign.pages import go, paged, panel, posted
from campaign.pictures import store
from campaign.places.map import PLAYERS_ROLE, ROLE, pin, referees_map, unpin
from campaign.saving import submitted


def show_map(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form = MapForm(posted(request), request.FILES or None)

    def save() -> str:
        store.replace(campaign, ROLE, form.cleaned_data["picture"])
        return request.path

    if address := submitted(request, form, save):
        return go(request, address)
    unpinned = Place.objects.filter(campaign=campaign, archived=False, x=None)
    context = {
        "campaign": campaign,
        "form": form,
        "map": referees_map(campaign),
        "has_a_past": campaign.today != FIRST_DAY or campaign.sessions.count() > 1,
        "pictures": {p.role: p for p in campaign.pictures.filter(role__in=(ROLE, PLAYERS_ROLE))},
        "page": paged(request, unpinned.order_by("name__natural", "pk").values_list("pk", "name")),
    }
    return render(request, "map/page.html", context)


@require_POST
def share_map(request: Request, campaign_id: int, key: str) -> HttpResponse:
    picture = part_for(request, Picture, campaign_id, key=key, role__in=(ROLE, PLAYERS_ROLE))
    store.share(picture.campaign, key, "share" in request.POST)
    return redirect("map", campaign_id)


def give_players_a_map(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form = PlayersMapForm(posted(request), request.FILES or None)

    def save() -> None:
        with ledger.locked(campaign):
            store.replace(campaign, PLAYERS_ROLE, form.cleaned_data["players_picture"], shared=True)
            campaign.pictures.filter(role=ROLE).update(shared=False)

    back = reverse("map", args=[campaign_id])
    return panel(
        request,
        form,
        save,
        title="The players’ map",
        submit="Share it",
        back=back,
        campaign=campaign,
    )


def remove_map(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    return panel(
        request,
        forms.Form(posted(request)),
        lambda: store.remove(campaign, ROLE, PLAYERS_ROLE),
        title="Remove the picture",
        submit="Remove it",
        back=reverse("map", args=[campaign_id]),
        template="map/remove.html",
        campaign=campaign,
    )


def pin_place(request: Request, campaign_id: int, pk: int | None = None) -> HttpResponse:
    place = None if pk is None else part_for(request, Place, campaign_id, pk=pk)
    campaign = place.campaign if place else campaign_for(request, campaign_id)
    form = PinForm(posted(request), campaign, place, request.GET)
    if unpinned := place if "unpin" in request.POST else None:
        form.fields.clear()

    def save() -> None:
        given = form.cleaned_data
        if unpinned:
            unpin(unpinned)
        else:
            pin(place or given["place"], given["x"], given["y"], given.get("hide", False))

    return panel(
        request,
        form,
        save,
        title=place.name if place else "Pin a place",
        submit="Move the pin" if place and place.x is not None else "Pin it",
        back=reverse("map", args=[campaign_id]),
        template="map/pin.html",
        campaign=campaign,
    )


def show_picture(request: Request, campaign_id: int, key: str) -> HttpResponse:
    return store.picture_response(request, part_for(request, Picture, campaign_id, key=key))
