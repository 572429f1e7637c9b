"""Setting a battle up."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from battles.forms import prefill
from battles.forms.setup import SetupForm, SidesForm
from battles.models import Battle
from battles.play import steps
from battles.reports.forces import forces
from battles.secrecy.forces import visible_forces
from battles.setup.beginning import begin, just_begun
from battles.setup.rematch import rematch_plan
from battles.values.knowledge import Knowledge, labels_of
from battles.views.access import battle_view
from battles.visible.report_parts import Balance, ReportedForce
from campaign import ledger
from campaign.access import Request, campaign_for, part_for
from campaign.display.words import MAX_NAME
from campaign.forms.fields import unchecked, with_choices
from campaign.models import Campaign, Place
from campaign.places.finding import PlaceFinder
from campaign.saving import submitted


class Working(NamedTuple):
    """Both forces as a form now has them, or else what stands in the way."""

    problems: Sequence[str] = ()
    forces: Sequence[ReportedForce] = ()
    balance: Balance | None = None


def working(form: SidesForm) -> Working:
    state = form.state if form.is_valid() else None
    if state is None:
        return Working(form.problems())
    knows = Knowledge.of_referee(form.keys.hidden)
    sides = visible_forces(state, knows, form.chosen.REDACTOR((), knows))
    return Working(
        (), forces(state.setup.system, labels_of(state), sides), form.chosen.balance(state)
    )


def _page(request: Request, form: SetupForm, refused: bool) -> HttpResponse:
    context = {
        "campaign": form.campaign,
        "form": with_choices(form),
        "refused": refused,
        "working": working(form),
    }
    if not refused:
        for part in (form, *form.parts()):
            unchecked(part)  # nothing is wrong with a form that has not been sent
    return render(request, "battles/setup.html", context)


def _blank_page(request: Request, campaign: Campaign, place: str) -> HttpResponse:
    data = prefill.blank(campaign)
    data["place"] = place
    for side in ("a-armies", "b-armies"):
        data.setlist(side, request.GET.getlist(side))
    return _page(request, SetupForm(data, campaign), refused=False)


def set_up(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    if request.method != "POST":
        return _blank_page(request, campaign, request.GET.get("place", "")[:MAX_NAME])
    form, starting = SetupForm(request.POST, campaign), "refresh" not in request.POST

    def start() -> str:
        plan = form.plan()
        with ledger.locked(campaign):
            # After Back with no script, the browser refills a form that has a new key.
            if first := just_begun(campaign, plan):
                messages.info(
                    request,
                    "You had started this battle already. To fight another just like it, give "
                    "that one a different title.",
                )
                return first.get_absolute_url()
            battle = begin(campaign, plan)
        if "to-the-end" in request.POST and form.chosen.DECIDES and not plan.paper:
            steps.answer(battle, battle.revision, {}, pace="resolve")
        return battle.get_absolute_url()

    if starting and (address := submitted(request, form, start)):
        return redirect(address)
    return _page(request, form, refused=starting)


def set_up_at(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    place = part_for(request, Place, campaign_id, pk=pk)
    return _blank_page(request, place.campaign, PlaceFinder(place.campaign).names[pk])


@require_POST
def preview(request: Request, campaign_id: int) -> HttpResponse:
    form = SetupForm(request.POST, campaign_for(request, campaign_id))
    response = render(
        request, "battles/setup_preview.html", {"form": form, "working": working(form)}
    )
    # The odds were asked for before the armies were ticked.
    return trigger_client_event(response, "gathered", after="settle") if form.gathered else response


@battle_view
def rematch(request: Request, battle: Battle) -> HttpResponse:
    return _page(request, prefill.showing(battle.campaign, rematch_plan(battle)), refused=False)
