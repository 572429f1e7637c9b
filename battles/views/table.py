"""The battle page: one question at a time."""

from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Any, cast

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from battles.access import battle_view, revision_of
from battles.models import MAX_NOTE, Battle
from battles.play import steps
from battles.play.record import Record
from battles.reports import narration
from battles.reports.build import sight_of
from battles.reports.forces import forces
from battles.secrecy.sight import REFEREE, Sight
from battles.systems.table import prompt
from battles.views.rulings import on_offer
from campaign.access import Request
from campaign.pages import stay
from rules.values import RuleError

RECENT = 10  # entries of the log; the rest are a click away


def _table(request: Request, record: Record, refusal: RuleError | None = None) -> HttpResponse:
    battle, state, system = record.battle, record.state, record.system
    sight = sight_of(record, REFEREE)
    entries = filter(None, (narration.entry(step, sight) for step in reversed(record.steps)))
    log = list(entries if "whole" in request.GET else islice(entries, RECENT))
    context: dict[str, Any] = {
        "campaign": battle.campaign,
        "battle": battle,
        "state": state,
        "progress": system.progress(state),
        "balance": system.balance(state),
        "forces": forces(state, sight),
        "prompt": prompt(state, sight),
        "result": narration.result(state.outcome, sight) if state.outcome else "",
        "log": log,
        "more": next(entries, None) is not None,
        "can_undo": len(record.steps) > 1 and battle.status != "posted",
        "decisions": _decisions(record, sight),
        "rulings": on_offer(record, sight),
        "pictures": system.pictures(record.steps, sight),
        "refusal": refusal,
        "typed": request.POST if refusal else {},
        "moves": system.moves(state),
    }
    if request.method == "POST" and request.htmx:
        return render(request, "battles/table.html", context)
    return render(request, "battles/battle.html", context | {"assumed": system.ASSUMPTIONS()})


def _decisions(record: Record, sight: Sight) -> list[tuple[str, int]]:
    """What Resolve decided in the last click, each with how often."""
    revision = record.steps[-1].revision
    made = [step for step in record.steps if step.resolved and step.revision == revision]
    # The decision itself, without the losses that followed from it.
    decided = (step._replace(events=step.events[:2]) for step in made)
    entries = (narration.entry(step, sight) for step in decided)
    return list(Counter(entry.text for entry in entries if entry).items())


def _played(request: Request, battle: Battle, step: Callable[[], Record]) -> HttpResponse:
    try:
        record = step()
    except RuleError as refusal:
        return _table(request, Record(battle), refusal)
    return _table(request, record) if request.htmx else redirect(battle)


@battle_view
def show_battle(request: Request, battle: Battle) -> HttpResponse:
    return _table(request, Record(battle))


@require_POST
@battle_view
def answer(request: Request, battle: Battle) -> HttpResponse:
    def step() -> Record:
        note, pace = request.POST.get("note", "").strip(), request.POST.get("pace")
        if len(note) > MAX_NOTE or "\0" in note:
            raise RuleError(f"A note is plain text of at most {MAX_NOTE:,} characters.", "note")
        pace = pace if pace in ("roll-on", "resolve") else "step"
        typed = request.POST.dict()
        return steps.answer(
            battle, revision_of(request, battle), typed, note, cast(steps.Pace, pace)
        )

    return _played(request, battle, step)


@require_POST
@battle_view
def undo(request: Request, battle: Battle) -> HttpResponse:
    return _played(request, battle, lambda: steps.undo(battle, revision_of(request, battle)))


@require_POST
@battle_view
def move_party(request: Request, battle: Battle) -> HttpResponse:
    def step() -> Record:
        revision, key = revision_of(request, battle), request.POST.get("zone", "")
        return steps.move(battle, revision, key, overruled="overrule" in request.POST)

    return _played(request, battle, step)


@require_POST
@battle_view
def archive(request: Request, battle: Battle) -> HttpResponse:
    battle.touch(archived="restore" not in request.POST)
    done = "is archived, and players no longer see it" if battle.archived else "is back"
    messages.success(request, f"{battle} {done}.")
    return stay(request, battle.get_absolute_url())
