"""The odds: at set-up, during a battle, and on the public page."""

from functools import cache
from typing import Any, cast

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe
from markupsafe import Markup
from msgspec.structs import replace

from battles import forecasts
from battles.access import battle_view
from battles.forms.odds import OddsForm, ScenesForm
from battles.forms.setup import SetupForm
from battles.models import Battle
from battles.play import CHANCE
from battles.record import Record
from battles.reports.parts import Entry
from battles.reports.sight import Sight
from battles.reports.telling_twelve_d20 import tell
from battles.views.setup import working
from campaign import house_rules
from campaign.access import Request, campaign_for
from rules import battle as rules
from rules.questions import Question
from rules.state import State
from rules.twelve_d20.events import Melee
from rules.twelve_d20.odds import forecast, leads
from rules.twelve_d20.rounds import band
from rules.twelve_d20.strength import FULL_HAND
from rules.values import RuleError

_EXAMPLE = {
    "a-troops": "34 medium infantry and 12 archers",
    "b-troops": "37 medium infantry and 15 heavy infantry",
}
_USUAL = {"system": "12d20", "casualties": "standard", "morale": "2d6-under", "dodge": "under"}


def _odds(state: State | None, typed: QueryDict) -> dict[str, Any]:
    scenes = ScenesForm(typed)
    context: dict[str, Any] = {"scenes": scenes, "odds": None, "why_not": ""}
    if not scenes.is_valid():
        context["why_not"] = "The chance that a scene succeeds is a whole number from 0 to 100."
    elif state and (state.outcome or state.setup.paper):
        context["why_not"] = "The battle is decided."
    elif state:
        try:
            context["odds"] = forecasts.odds(state, scenes.cleaned_data)
        except RuleError as refusal:
            context["why_not"] = str(refusal)
    return context


@require_POST
def odds_at_setup(request: Request, campaign_id: int) -> HttpResponse:
    form = SetupForm(request.POST, campaign_for(request, campaign_id))
    state = form.state if form.is_valid() else None
    return render(request, "odds/forecast.html", _odds(state, request.POST))


@battle_view
def odds_now(request: Request, battle: Battle) -> HttpResponse:
    context = _odds(Record(battle).state, request.GET) | {
        "campaign": battle.campaign,
        "battle": battle,
    }
    return render(request, "odds/forecast.html" if request.htmx else "odds/now.html", context)


@cache
def _ratio_charts() -> Markup:
    gaps = [(gap, band(abs(gap))) for gap in range(-19, 20)]
    ratios = [(weaker, leads((FULL_HAND, weaker)).tolist()) for weaker in range(FULL_HAND, 0, -1)]
    return Markup(render_to_string("odds/ratios.html", {"gaps": gaps, "ratios": ratios}))


def _methods(state: Melee, assumed: dict[str, Any]) -> list[tuple[str, list[str]]]:
    compared = []
    for method, name in house_rules.CASUALTIES.items():
        setup = replace(state.setup, house=replace(state.setup.house, casualties=method))
        lost = forecast(
            replace(state, setup=setup), forecasts.scenes_in(state, assumed)
        ).percent_lost
        compared.append((name, [forecasts.in_percent(each) for each in lost]))
    return compared


def _sample_rounds(state: Melee) -> list[Entry]:
    entries, sight, question = [], Sight(state), cast(Question, rules.ask(state))
    for number in range(1, 11):
        entry, fought = Entry(str(number)), rules.answer(state, question.reply({}, CHANCE))[0]
        entry.text = tell(fought, state, sight, entry)
        entries.append(entry)
    return entries


@login_not_required
@require_safe
def show_odds(request: Request) -> HttpResponse:
    typed = request.GET.copy()
    for name, value in (_USUAL if typed else _USUAL | _EXAMPLE).items():
        typed.setdefault(name, value)
    context = working(OddsForm(typed))
    state = context["state"]
    context |= _odds(state, typed) | {"methods": [], "rounds": [], "charts": _ratio_charts()}
    if context["odds"] and isinstance(state, Melee):
        context["methods"] = _methods(state, context["scenes"].cleaned_data)
        context["rounds"] = _sample_rounds(state)
    return render(request, "odds/results.html" if request.htmx else "odds/page.html", context)
