"""From a decided battle to the rosters, and back."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import reswap

from battles.forms.aftermath import AftermathForm
from battles.forms.brief_aftermath import in_brief, to_decide
from battles.forms.correction import CorrectionForm
from battles.forms.survivors import SurvivorsForm
from battles.models import Battle
from battles.play import aftermath, correcting, survivors
from battles.replay.posted import standing_postings
from battles.replay.record import Record
from battles.reports import narration
from battles.secrecy.events import outcome_of
from battles.values.knowledge import labels_of
from battles.views.access import MOVED_ON, battle_view, revision_of
from campaign.access import Request
from campaign.ledger.reversing import RestsOnIt
from campaign.pages import panel, posted
from campaign.saving import saved_before, submitted
from rules import battle as rules
from rules.values import SIDES, RuleError


@battle_view
def show_aftermath(request: Request, battle: Battle) -> HttpResponse:
    record = Record(battle)
    # The steps have the last word: an undo may have come since the battle's row was read.
    if battle.status != "decided" or rules.ask(record.state):
        return _moved_on(request, battle)
    form = AftermathForm(posted(request), record)

    def save() -> str:
        aftermath.post(record, form.cleaned_data["revision"], form.decisions())
        done = "The rehearsal is over." if battle.rehearsal else "The losses are posted."
        messages.success(request, done)
        return battle.url("report")

    return _page(request, form, save)


@battle_view
def correct_losses(request: Request, battle: Battle) -> HttpResponse:
    if battle.status != "posted" or battle.rehearsal:
        return _moved_on(request, battle)
    record = Record(battle)
    if rules.ask(record.state):
        return _moved_on(request, battle)
    form = CorrectionForm(posted(request), record)

    def save() -> str:
        correcting.correct(battle, form.cleaned_data["revision"], form.offered, form.decisions())
        messages.success(request, "The losses are corrected.")
        return battle.url("report")

    return _page(request, form, save)


def _wants_sums(request: Request) -> bool:
    return request.method == "POST" and bool(request.htmx)


def _moved_on(request: Request, battle: Battle) -> HttpResponse:
    if _wants_sums(request):
        return reswap(HttpResponse(), "none")
    if request.method == "POST" and not saved_before(request):
        messages.warning(request, MOVED_ON)
    return redirect(battle.url("report" if battle.status == "posted" else "battle"))


def _page(request: Request, form: AftermathForm, save: Callable[[], str]) -> HttpResponse:
    battle, record, sums_only = form.battle, form.record, _wants_sums(request)
    if request.method == "POST" and not sums_only and (address := submitted(request, form, save)):
        return redirect(address)
    form.is_valid()
    labels, outcome = labels_of(record.state), record.state.outcome
    context = {
        "campaign": battle.campaign,
        "battle": battle,
        "form": form,
        "state": record.state,
        "labels": labels,
        "result": narration.result(outcome_of(outcome), labels) if outcome else "",
    }
    return render(request, f"battles/aftermath{'_sums' if sums_only else ''}.html", context)


@battle_view
def show_in_brief(request: Request, battle: Battle) -> HttpResponse:
    """For the battle page: the aftermath's own form, untouched, if it leaves nothing to decide."""
    record, now = Record(battle), str(battle.revision)
    moved_on = request.GET.get("revision", now) != now
    if moved_on or battle.status != "decided" or rules.ask(record.state):
        return reswap(HttpResponse(), "none")
    form = AftermathForm(None, record)
    wanted = to_decide(form)
    context = {
        "battle": battle,
        "form": form,
        "labels": labels_of(record.state),
        "to_decide": wanted,
        "sides": [] if wanted else in_brief(form),
    }
    return render(request, "battles/aftermath_brief.html", context)


@require_POST
@battle_view
def take_back(request: Request, battle: Battle) -> HttpResponse:
    try:
        aftermath.take_back(battle, revision_of(request, battle))
    except RestsOnIt:
        losses = standing_postings(battle).earliest("pk")
        return redirect("take_back_posting", battle.campaign_id, losses.pk)
    except (ValidationError, RuleError) as refusal:
        why = refusal.messages[0] if isinstance(refusal, ValidationError) else refusal
        messages.error(request, f"Nothing was taken back. {why}")
        return redirect(battle.url("report"))
    messages.success(request, "The losses are taken back, and the rosters are as they were.")
    return redirect(battle.url("aftermath"))


@battle_view
def save_survivors(request: Request, battle: Battle, side: int) -> HttpResponse:
    if side not in SIDES:
        raise Http404
    record = Record(battle)
    name, unknown = (
        labels_of(record.state).names[side],
        survivors.unknown_types(record, SIDES[side]),
    )
    form = SurvivorsForm(posted(request), record, name, unknown)

    def save() -> None:
        data = form.cleaned_data
        army = survivors.save_survivors(
            battle, SIDES[side], data["army"] or data["name"], data["domain"], form.figures()
        )
        messages.success(request, f"The survivors are on the roster of {army}.")

    title = "Save the survivors as an army"
    return panel(
        request, form, save, title=title, back=battle.url("report"), campaign=battle.campaign
    )
