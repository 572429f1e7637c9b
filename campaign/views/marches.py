"""Orders for an army."""

from django.forms import Form
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.urls import reverse

from campaign.access import Request, part_for
from campaign.display.words import within
from campaign.forms.marches import MarchForm
from campaign.hiding import all_but, told
from campaign.models import Army, Place, Posting
from campaign.models.roster import LED_AND_PLACED
from campaign.offers import offer_to_tell
from campaign.pages import panel, posted
from campaign.places import marches
from campaign.places.sieges import can_besiege
from campaign.readers import has_rivals, run_by_players
from campaign.roster import editing
from campaign.saving import locking

_ORDERS = {"halt": marches.halt, "on": marches.march_on, "back": marches.turn_back}


def has_goal(request: Request) -> bool:
    return request.POST.get("order") not in _ORDERS


def as_sent(request: Request) -> QueryDict | None:
    data = posted(request)
    if data and "road" in data:
        # This button says it all, whatever was left in the boxes.
        data = data.copy()
        for box in [box for box in data if box.startswith(("to", "days"))]:
            del data[box]
        data["to"] = request.POST["road"]
    return data


def give(request: Request, form: MarchForm) -> Posting:
    army, given = form.army, form.cleaned_data
    if not form.has_goal:
        return _ORDERS[request.POST["order"]](army, given["reason"])
    (goal, days), *onward = given["legs"]
    posting = marches.march(army, goal, days, given["reason"], onward)
    for place in dict.fromkeys(place for place, _ in given["legs"] if place.pk):
        offer_to_tell(request, army, place)
    return posting


@locking
def march(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    army = part_for(request, Army, campaign_id, "domain", *LED_AND_PLACED, pk=pk)
    form = MarchForm(as_sent(request), army, has_goal(request), request.GET)
    return panel(
        request,
        form,
        lambda: give(request, form),
        title=f"{army}: march",
        submit="March",
        back=reverse("home", args=[campaign_id]),
        template="roster/march.html",
        can_besiege=can_besiege(army),
        campaign=army.campaign,
    )


@locking
def tell_of_place(request: Request, campaign_id: int, pk: int, domain: int) -> HttpResponse:
    place = part_for(request, Place, campaign_id, pk=pk)
    reader = get_object_or_404(run_by_players(campaign_id), pk=domain)
    # With one party, whatever it knows is known to the table.
    rivals = has_rivals(campaign_id)

    def save() -> Posting | None:
        place.hidden = rivals and place.hidden and all_but([*told(place.hidden), reader.key])
        return editing.edit(place, ["hidden"])

    who = f"the players of {within(reader.name)}" if rivals else "the players"
    return panel(
        request,
        Form(posted(request)),
        save,
        title=f"Tell {who} of {within(place.name)}",
        submit="Tell them",
        back=reverse("home", args=[campaign_id]),
        campaign=place.campaign,
    )
