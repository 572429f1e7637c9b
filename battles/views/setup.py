"""Setting a battle up."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from battles import forecasts
from battles.access import battle_view
from battles.forms.odds import ScenesForm
from battles.forms.rematch import as_form_data
from battles.forms.setup import SetupForm, SidesForm, blank
from battles.models import Battle
from battles.reports.forces import forces
from battles.reports.sight import Sight
from battles.reports.telling_twelve_d20 import ratio_working
from campaign.access import Request, campaign_for
from campaign.models import Campaign
from campaign.pages import saved
from rules.twelve_d20.events import Melee


def working(form: SidesForm) -> dict[str, Any]:
    """Both forces as the form now has them, or else what stands in the way."""
    state = form.state if form.is_valid() else None
    if state is None:
        return {"form": form, "state": None, "problems": form.problems()}
    return {
        "form": form,
        "state": state,
        "problems": [],
        "forces": forces(state, Sight(state, marked=form.muster.hidden)),
        "working": ratio_working(state.values, state.ratio) if isinstance(state, Melee) else "",
        "advice": forecasts.scale_advice(state),
    }


def _page(request: Request, campaign: Campaign, form: SetupForm, refused: bool) -> HttpResponse:
    context = {"campaign": campaign, "refused": refused, "scenes": ScenesForm(form.data)}
    context |= working(form)
    for part in () if refused else (form, *form.sides, form.values):
        part.errors.clear()  # nothing is wrong with a form that has not been sent
    return render(request, "battles/setup.html", context)


def set_up(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    if request.method != "POST":
        data = blank(campaign)
        for side in ("a-armies", "b-armies"):
            data.setlist(side, request.GET.getlist(side))
        return _page(request, campaign, SetupForm(data, campaign), refused=False)
    form, starting = SetupForm(request.POST, campaign), "refresh" not in request.POST
    if starting and saved(form, form.begin):
        return redirect(form.battle)
    return _page(request, campaign, form, refused=starting)


@require_POST
def preview(request: Request, campaign_id: int) -> HttpResponse:
    form = SetupForm(request.POST, campaign_for(request, campaign_id))
    return render(request, "battles/setup_preview.html", working(form))


@battle_view
def rematch(request: Request, battle: Battle) -> HttpResponse:
    form = SetupForm(as_form_data(battle), battle.campaign)
    return _page(request, battle.campaign, form, refused=False)
