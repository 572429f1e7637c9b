"""Sieges and alliances."""

from django.http import HttpResponse
from django.urls import reverse

from campaign.access import Request, part_for
from campaign.display.words import listed, within
from campaign.forms import sighted
from campaign.forms.sieges import AlliesForm, BesiegeForm, SurrenderForm
from campaign.models import Army, Domain, Place, Posting
from campaign.pages import panel, posted
from campaign.places import sieges
from campaign.roster import alliances
from campaign.saving import locking
from campaign.time import encounters


def _whose(place: Place, army: str) -> int | None:
    """The domain of the army there that was given the order."""
    there = Army.objects.filter(place=place).values_list("pk", "domain")
    return next((domain for pk, domain in there if str(pk) == army), None)


@locking
def besiege(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    place = part_for(request, Place, campaign_id, pk=pk)
    siege = sieges.sieges(sieges.BESIEGERS.filter(place=place)).get(pk)
    form = BesiegeForm(posted(request), place, siege.blockade if siege else True)
    domain = _whose(place, request.GET.get("army", ""))
    attackers = [within(army.name) for army in sieges.able_to_besiege(place, domain)]
    offered = sighted.offer_forms(posted(request), encounters.at_a_siege(place))

    def save() -> Posting:
        sightings = sighted.chosen(offered, place.campaign.today)
        begun = sieges.besiege(place, form.cleaned_data["blockade"], domain)
        for offer, words, days in sightings:
            offer.tell(words, days)
        return begun

    return panel(
        request,
        form,
        save,
        template="roster/besiege.html",
        offered=offered,
        title=f"Besiege {within(place.name)}" + (f", with {listed(attackers)}" * bool(attackers)),
        submit="Besiege it",
        back=reverse("home", args=[campaign_id]),
        campaign=place.campaign,
    )


@locking
def surrender(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    place = part_for(request, Place, campaign_id, pk=pk)
    besiegers = sieges.BESIEGERS.filter(place=place).order_by("siege", "pk")
    form = SurrenderForm(posted(request), dict(besiegers.values_list("domain", "domain__name")))
    return panel(
        request,
        form,
        lambda: sieges.surrender(place, form.cleaned_data["to"]),
        title=f"{place} surrenders",
        submit="Hand it over",
        back=reverse("home", args=[campaign_id]),
        campaign=place.campaign,
    )


@locking
def choose_allies(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    domain = part_for(request, Domain, campaign_id, pk=pk)
    form = AlliesForm(posted(request), domain)
    return panel(
        request,
        form,
        lambda: alliances.ally(domain, form.cleaned_data["allies"]),
        title=f"The allies of {within(domain.name)}",
        back=domain.get_absolute_url(),
        campaign=domain.campaign,
    )
