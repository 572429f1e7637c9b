"""The Rulings menu and its forms."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from battles.forms import rulings
from battles.forms.reinforcements import ReinforcementsForm
from battles.models import Battle
from battles.play import steps
from battles.replay.record import Record
from battles.systems.forms import RulingForm
from battles.systems.options import NO_MODIFIERS
from battles.systems.protocol import System
from battles.views.access import battle_view
from battles.visible.battles import SideLabels
from campaign.access import Request
from campaign.pages import panel, posted
from campaign.saving import locking
from rules.state import State
from rules.values import SIDES, SideIndex

_FIRST: dict[str, type[RulingForm]] = {"note": rulings.NoteForm, "correct": rulings.CorrectionForm}
_ENDINGS: dict[str, type[RulingForm]] = {
    "retreat": rulings.RetreatForm,
    "surrender": rulings.SurrenderForm,
    "call-off": rulings.CallOffForm,
    "outcome": rulings.OutcomeForm,
    "percent": rulings.PercentForm,
}
_FOR_A_SIDE: dict[str, type[RulingForm]] = {
    "change": rulings.ChangeForm,
    "reinforce": ReinforcementsForm,
    "withdraw": rulings.WithdrawForm,
}


def forms_of(system: System[State]) -> dict[str, type[RulingForm]]:
    forms = {**_FIRST, **system.RULINGS, **_ENDINGS, **_FOR_A_SIDE}
    if system.MODIFIERS is NO_MODIFIERS:
        del forms["change"]
    return forms


def on_offer(record: Record, labels: SideLabels) -> list[tuple[str, list[tuple[str, str]]]]:
    """The rulings that make sense now, in groups: each with its address and its title."""
    if record.battle.status == "posted":
        return []
    titles = {k: f.title for k, f in forms_of(record.system).items() if f.on_offer(record.state)}
    groups = [
        ("", [(f"{kind}/", title) for kind, title in titles.items() if kind not in _FOR_A_SIDE])
    ]
    for index in SIDES:
        if own := [(f"{k}/?side={index}", titles[k]) for k in _FOR_A_SIDE if k in titles]:
            groups.append((labels.names[index], own))
    return groups


def _side(request: Request) -> SideIndex:
    return SIDES[request.GET.get("side") == "1"]


def _record(form: RulingForm) -> None:
    battle, data = form.battle, form.cleaned_data
    revision, why = data["revision"], steps.Reason(data["reason"], private=not data["public"])
    if isinstance(form, rulings.CorrectionForm):
        steps.correct(battle, revision, data["roll"], data["dice"], why)
    elif isinstance(form, ReinforcementsForm):
        steps.reinforce(
            battle,
            revision,
            form.side,
            form.arrivals(),
            data["hidden"],
            why,
            data.get("returning", ()),
            form.values.learnt(),
        )
    else:
        steps.rule(battle, revision, form.ruling(data), why)


@locking
@battle_view
def make_ruling(request: Request, battle: Battle, kind: str) -> HttpResponse:
    record = Record(battle)
    form_class = forms_of(record.system).get(kind)
    if form_class is None:
        raise Http404
    form = form_class(
        posted(request),
        battle,
        record.state,
        _side(request),
        initial={"layout": request.GET.get("layout")},
    )
    return panel(
        request,
        form,
        lambda: _record(form),
        title=form.title,
        submit="Record it",
        back=battle.get_absolute_url(),
        template=form.template,
        campaign=battle.campaign,
    )


@require_POST
@battle_view
def preview_reinforcements(request: Request, battle: Battle) -> HttpResponse:
    form = ReinforcementsForm(request.POST, battle, Record(battle).state, _side(request))
    return render(request, "battles/reinforce_preview.html", {"form": form})
