"""The battle page: one question at a time."""

from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Any, cast

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from battles import play
from battles.access import battle_view, revision_of
from battles.forms.odds import ScenesForm
from battles.models import MAX_NOTE, Battle
from battles.prompts import prompt
from battles.record import Record
from battles.reports import telling
from battles.reports.build import sight_of
from battles.reports.forces import forces
from battles.reports.pictures import pictures
from battles.reports.sight import REFEREE, Sight
from battles.views.rulings import on_offer
from campaign.access import Request
from campaign.pages import stay
from rules import battle as rules
from rules.attrition.events import Grind
from rules.values import RuleError
from rules.zones import obstacle

RECENT = 10  # entries of the log; the rest are a click away


def _table(request: Request, record: Record, refusal: RuleError | None = None) -> HttpResponse:
    battle, state = record.battle, record.state
    sight, question = sight_of(record, REFEREE), rules.ask(state)
    entries = filter(None, (telling.entry(step, sight) for step in reversed(record.steps)))
    log = list(entries if "whole" in request.GET else islice(entries, RECENT))
    context: dict[str, Any] = {
        "campaign": battle.campaign,
        "battle": battle,
        "state": state,
        "moment": telling.moment(state),
        "forces": forces(state, sight),
        "prompt": prompt(state, question, sight) if question else None,
        "result": telling.result(state.outcome, sight) if state.outcome else "",
        "log": log,
        "more": next(entries, None) is not None,
        "can_undo": len(record.steps) > 1 and battle.status != "posted",
        "decisions": _decisions(record, sight),
        "rulings": on_offer(record, sight),
        "pictures": {picture.name: picture for picture in pictures(record, sight)},
        "refusal": refusal,
        "typed": request.POST if refusal else {},
        "clock": telling.clock(state.turns) if isinstance(state, Grind) else "",
    }
    if isinstance(state, Grind):
        here = state.zone(state.party_at)
        context["moves"] = [(zone, obstacle(here, zone)) for zone in state.zones]
    if request.method == "POST" and request.htmx:
        return render(request, "battles/table.html", context)
    return render(request, "battles/battle.html", context | {"scenes": ScenesForm()})


def _decisions(record: Record, sight: Sight) -> list[tuple[str, int]]:
    """What Resolve decided in the last click, each with how often."""
    revision = record.steps[-1].revision
    made = [step for step in record.steps if step.resolved and step.revision == revision]
    # The decision itself, without the losses that followed from it.
    decided = (step._replace(events=step.events[:2]) for step in made)
    entries = (telling.entry(step, sight) for step in decided)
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
        return play.answer(battle, revision_of(request, battle), typed, note, cast(play.Pace, pace))

    return _played(request, battle, step)


@require_POST
@battle_view
def undo(request: Request, battle: Battle) -> HttpResponse:
    return _played(request, battle, lambda: play.undo(battle, revision_of(request, battle)))


@require_POST
@battle_view
def move_party(request: Request, battle: Battle) -> HttpResponse:
    def step() -> Record:
        revision, key = revision_of(request, battle), request.POST.get("zone", "")
        return play.move_party(battle, revision, key, overruled="overrule" in request.POST)

    return _played(request, battle, step)


@require_POST
@battle_view
def archive(request: Request, battle: Battle) -> HttpResponse:
    battle.touch(archived="restore" not in request.POST)
    done = "is archived, and players no longer see it" if battle.archived else "is back"
    messages.success(request, f"{battle} {done}.")
    return stay(request, battle.get_absolute_url())
