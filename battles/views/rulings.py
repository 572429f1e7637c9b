"""The Rulings menu and its forms."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from battles.access import battle_view
from battles.forms import rulings
from battles.forms.reinforcements import ReinforcementsForm
from battles.forms.zones import ZonesForm
from battles.models import Battle
from battles.record import Record
from battles.reports.sight import Sight
from campaign.access import Request
from campaign.pages import panel, posted
from rules import battle as rules
from rules.values import SIDES

FORMS: dict[str, type[rulings.RulingForm]] = {
    "note": rulings.NoteForm,
    "correct": rulings.CorrectionForm,
    "zones": ZonesForm,
    "meeting": rulings.MeetingForm,
    "retreat": rulings.RetreatForm,
    "surrender": rulings.SurrenderForm,
    "call-off": rulings.CallOffForm,
    "outcome": rulings.OutcomeForm,
    "percent": rulings.PercentForm,
    "change": rulings.ChangeForm,
    "reinforce": ReinforcementsForm,
    "withdraw": rulings.WithdrawForm,
}


def on_offer(record: Record, sight: Sight) -> list[tuple[str, list[tuple[str, str]]]]:
    """The rulings that make sense now, in groups: each with its address and its title."""
    state, setup = record.state, record.setup
    if record.battle.status == "posted":
        return []
    fighting = not (state.outcome or setup.paper)
    kinds = ["note", *["correct"] * bool(rules.correctable(state))]
    if fighting:
        kinds += ["zones"] * (setup.system == "attrition") + ["meeting"] * (setup.party is not None)
        kinds += ["retreat", "surrender", "call-off"]
    groups = [("", [(f"{kind}/", FORMS[kind].title) for kind in [*kinds, "outcome", "percent"]])]
    for index in SIDES if fighting else ():
        own = [(f"{k}/?side={index}", FORMS[k].title) for k in ("change", "reinforce", "withdraw")]
        groups.append((sight.names[index], own))
    return groups


@battle_view
def make_ruling(request: Request, battle: Battle, kind: str) -> HttpResponse:
    if kind not in FORMS:
        raise Http404
    side, initial = SIDES[request.GET.get("side") == "1"], {"layout": request.GET.get("layout")}
    form = FORMS[kind](posted(request), Record(battle), side, initial=initial)
    return panel(
        request,
        form,
        form.keep,
        title=form.title,
        submit="Record it",
        back=battle.get_absolute_url(),
        template=form.template,
        campaign=battle.campaign,
    )


@require_POST
@battle_view
def preview_reinforcements(request: Request, battle: Battle) -> HttpResponse:
    form = ReinforcementsForm(request.POST, Record(battle), 0)
    return render(request, "battles/reinforce_preview.html", {"form": form})
