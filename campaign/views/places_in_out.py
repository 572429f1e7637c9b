"""Places in from a sheet, and out as one."""

from typing import cast

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaign.access import Request, campaign_for
from campaign.forms.importing_places import PlacesForm
from campaign.offers import offer_to_reverse
from campaign.pages import download, posted
from campaign.roster.sheets.places import PlacesDifference, places_csv
from campaign.saving import confirmed


def import_places(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form = PlacesForm(posted(request), request.FILES, campaign)

    def save() -> str:
        difference = cast(PlacesDifference, form.difference)
        back, outcome = reverse("places", args=[campaign_id]), difference.outcome()
        offer_to_reverse(request, outcome, difference.save(), back)
        return back

    if address := confirmed(request, campaign, form, save):
        return redirect(address)
    context = {"campaign": campaign, "form": form, "difference": form.difference}
    return render(request, "roster/import_places.html", context)


def download_places(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    content = places_csv(campaign)
    return download(content, "text/csv; charset=utf-8", f"{campaign.name} places", "csv")
