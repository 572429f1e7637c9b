"""The referee's list of sightings and rumours, and their forms."""

from django.contrib import messages
from django.db.models import F, Q
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from battles.chronicle.sightings import age
from battles.forms.sightings import EditSightingForm, SightingForm
from battles.models import Sighting
from battles.publishing import sightings
from campaign.access import Request, campaign_for, part_for
from campaign.display.words import counted
from campaign.models import Army, Domain
from campaign.pages import paged, panel, posted, stay
from campaign.saving import locking, saved_before


def _asked_for(request: Request, name: str) -> int | None:
    text = request.GET.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None


def list_sightings(request: Request, campaign_id: int) -> HttpResponse:
    campaign, pk = campaign_for(request, campaign_id), _asked_for(request, "domain")
    domain = part_for(request, Domain, campaign_id, pk=pk) if pk else None
    told = campaign.sightings.select_related("domain", "message", *Sighting.NAMED)
    if domain:
        told = told.filter(Q(domain=None) | Q(domain=domain))
    page = paged(request, told.order_by(F("day").desc(nulls_last=True), "-pk"))
    context = {"campaign": campaign, "domain": domain, "page": page, "age": age}
    return render(request, "battles/sightings.html", context)


@locking
def add_sighting(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    initial: dict[str, object] = {"domain": _asked_for(request, "domain")}
    pk = _asked_for(request, "army")
    if army := part_for(request, Army, campaign_id, pk=pk) if pk else None:
        initial |= sightings.suggested_sighting(army)
    form = SightingForm(posted(request), campaign, initial)

    def save() -> None:
        sighting = form.fill(Sighting(campaign=campaign))
        sightings.note_what_it_names(sighting, army)
        sightings.tell(sighting, form.cleaned_data["place"], days := form.days())
        when = f"will hear of it in {counted(days, 'day')}" if days else "has been told"
        messages.success(request, f"{sighting.domain or 'Everyone'} {when}.")

    back = reverse("sightings", args=[campaign_id])
    title = "A sighting or a rumour"
    return panel(request, form, save, title=title, submit="Tell them", back=back, campaign=campaign)


@locking
def edit_sighting(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    if address := saved_before(request):
        return stay(request, address)
    sighting = part_for(request, Sighting, campaign_id, pk=pk)
    days = sighting.days_to_go(sighting.campaign.today) or None
    initial = model_to_dict(sighting) | {"days": days}
    form = EditSightingForm(posted(request), sighting.campaign, initial)
    if removing := "remove" in request.POST:
        form.fields.clear()

    def save() -> None:
        if removing:
            sightings.remove(sighting)
            messages.success(request, f"Players no longer see “{sighting}”.")
        else:
            form.fill(sighting)
            if "words" in form.changed_data:
                sightings.note_what_it_names(sighting, None)
            sightings.tell(sighting, form.cleaned_data["place"], form.days())

    return panel(
        request,
        form,
        save,
        title="A sighting or a rumour",
        back=reverse("sightings", args=[campaign_id]),
        template="battles/sighting.html",
        campaign=sighting.campaign,
    )
