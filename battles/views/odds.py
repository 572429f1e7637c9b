"""The odds: at set-up, during a battle, and on the public page."""

from typing import NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from markupsafe import Markup

from battles.forms.odds import OddsForm
from battles.forms.rule_choice import WITH_ODDS
from battles.forms.setup import SetupForm
from battles.models import Battle
from battles.play import steps
from battles.replay.record import Record
from battles.systems.odds import Odds
from battles.systems.options import Options
from battles.systems.table import SYSTEMS, USUAL_SYSTEM, system_of
from battles.views.access import battle_view
from battles.views.setup import working
from campaign.access import Request, campaign_for
from campaign.forms.fields import problems
from rules.house import HouseRules
from rules.state import State
from rules.values import RuleError

_EXAMPLE = {
    "a-troops": "34 medium infantry and 12 archers",
    "b-troops": "37 medium infantry and 15 heavy infantry",
}


class Forecast(NamedTuple):
    odds: Odds | None = None
    why_not: str = ""
    in_depth: Markup = Markup()


def _forecast(state: State | None, typed: QueryDict, in_depth: bool = False) -> Forecast:
    if state is None:
        return Forecast()
    system = system_of(state)
    assumed = system.ASSUMPTIONS(typed)
    if not assumed.is_valid():
        return Forecast(why_not=problems(assumed)[0])
    if state.outcome or state.setup.paper:
        return Forecast(why_not="The battle is decided.")
    try:
        odds = system.odds(state, assumed.cleaned_data)
    except RuleError as refusal:
        return Forecast(why_not=str(refusal))
    if not in_depth:
        return Forecast(odds)
    return Forecast(odds, in_depth=system.odds_in_depth(state, assumed.cleaned_data, steps.CHANCE))


@require_POST
def odds_at_setup(request: Request, campaign_id: int) -> HttpResponse:
    form = SetupForm(request.POST, campaign_for(request, campaign_id))
    state = form.state if form.is_valid() else None
    return render(request, "odds/forecast.html", _forecast(state, request.POST)._asdict())


@battle_view
def odds_now(request: Request, battle: Battle) -> HttpResponse:
    context = _forecast(Record(battle).state, request.GET)._asdict()
    context |= {"campaign": battle.campaign, "battle": battle}
    return render(request, "odds/forecast.html" if request.htmx else "odds/now.html", context)


@login_not_required
@require_safe
def show_odds(request: Request) -> HttpResponse:
    typed = request.GET.copy()
    usual = {"system": USUAL_SYSTEM, **SYSTEMS[USUAL_SYSTEM].OPTIONS.showing(Options(HouseRules()))}
    for name, value in (usual if typed else usual | _EXAMPLE).items():
        typed.setdefault(name, str(value))
    form = OddsForm(typed)
    context = {"form": form, "working": working(form)}
    context |= _forecast(form.state, typed, in_depth=True)._asdict()
    context |= {"in_general": [SYSTEMS[name].odds_in_general() for name in WITH_ODDS]}
    return render(request, "odds/results.html" if request.htmx else "odds/page.html", context)
