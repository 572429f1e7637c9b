"""The battle page: one question at a time."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby, islice
from typing import Any, cast

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import reswap

from battles.models import MAX_NOTE, Battle
from battles.play import steps
from battles.replay.record import Record
from battles.replay.waiting import dropped_rolls, waiting_rolls
from battles.reports import narration
from battles.reports.forces import forces
from battles.secrecy.audience import REFEREE
from battles.secrecy.redaction import Extent, redact
from battles.systems.table import prompt
from battles.values.knowledge import labels_of
from battles.views.access import battle_view, revision_of
from battles.views.onlookers import onlookers
from battles.views.rulings import on_offer
from battles.visible.battles import SideLabels, VisibleBattle, VisibleStep
from battles.visible.hands import hand, player_of
from battles.visible.report_parts import Entry
from campaign.access import Request
from campaign.pages import stay
from rules import battle as rules
from rules.values import RuleError

RECENT = 10  # entries of the log; the rest are a click away


def _table(request: Request, record: Record, refusal: RuleError | None = None) -> HttpResponse:
    battle, state, system = record.battle, record.state, record.system
    # Enough steps for the log, and for all that the last click did.
    clicked = [step.pk for step in record.steps if step.revision == record.steps[-1].revision]
    wanted = len(record.steps) if "whole" in request.GET else max(RECENT + 2, len(clicked))
    seen = redact(record, REFEREE, Extent(latest_steps=wanted))
    labels, question = seen.labels, rules.ask(state)
    entries = filter(None, (narration.entry(step, seen) for step in reversed(seen.steps)))
    log = list(entries if "whole" in request.GET else islice(entries, RECENT))
    context: dict[str, Any] = {
        "campaign": battle.campaign,
        "battle": battle,
        "state": state,
        "progress": system.progress(state),
        "balance": system.balance(state),
        "forces": forces(seen.system, labels, seen.forces),
        "prompt": prompt(state, labels),
        "question": question,
        "dice": {throw.key: throw.dice for throw in question.throws} if question else {},
        "result": narration.result(seen.outcome, labels) if seen.outcome else "",
        "latest": log[0] if log else None,
        "log": _by_round(log),
        "more": wanted < len(record.steps) or next(entries, None) is not None,
        "can_undo": (len(record.steps) > 1 or battle.dice_of_players) and battle.status != "posted",
        "decisions": _decisions(seen.steps[-len(clicked) :], seen),
        "rulings": on_offer(record, labels),
        "pictures": system.pictures(seen),
        "refusal": refusal,
        "typed": request.POST if refusal else {},
        "moves": system.moves(state),
        "onlookers": onlookers(record, labels),
    } | _rolls(record, labels)
    if request.method == "POST" and request.htmx:
        return render(request, "battles/stepped.html", context)
    context |= {
        "has_odds": system.DECIDES and not state.setup.paper,
        "assumed": system.ASSUMPTIONS() if any(s.players for s in record.state.sides) else None,
    }
    return render(request, "battles/battle.html", context)


def _by_round(latest_first: list[Entry]) -> list[Entry]:
    """The latest round stays on top, but each reads in the order in which things happened."""
    rounds = groupby(latest_first, lambda entry: entry.label)
    return [entry for _, entries in rounds for entry in reversed(list(entries))]


def _rolls(record: Record, labels: SideLabels) -> dict[str, Any]:
    """What players have rolled for the present question, and a mark of it to poll with."""
    battle, question = record.battle, rules.ask(record.state)
    rolls = waiting_rolls(battle, question)
    dropped = [
        (player_of(labels, roll), hand(labels, None, roll, True).text)
        for roll in dropped_rolls(battle, question)
    ]
    hands = {
        t.key: hand(labels, t.side, rolls[t.key], True, "Their dice", t.keep == "highest")
        if t.key in rolls
        else None
        for t in (question.throws if question and battle.dice_of_players else ())
    }
    return {
        "rolled": hands,
        "have": len(rolls),
        "dropped": dropped if battle.status != "posted" else [],
    }


def _decisions(steps: Sequence[VisibleStep], battle: VisibleBattle) -> list[tuple[str, int]]:
    """What playing to the end decided in these steps, each with how often."""
    # The decision itself, without the losses that followed from it.
    decided = (step._replace(facts=step.facts[:2]) for step in steps if step.resolved)
    entries = (narration.entry(step, battle) for step in decided)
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


@battle_view
def show_rolls(request: Request, battle: Battle) -> HttpResponse:
    """The referee's page asks while players may roll, and changes nothing but their dice."""
    if request.GET.get("revision") != str(battle.revision):
        return reswap(HttpResponse(), "none")
    record = Record(battle)
    context = _rolls(record, labels_of(record.state))
    if request.GET.get("have") == str(context["have"]):
        return reswap(HttpResponse(), "none")
    return render(request, "battles/rolls.html", context | {"battle": battle})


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
def resume(request: Request, battle: Battle) -> HttpResponse:
    steps.resume(battle)
    return redirect(battle)


@require_POST
@battle_view
def archive(request: Request, battle: Battle) -> HttpResponse:
    battle.update(archived="restore" not in request.POST)
    done = "is archived, and players no longer see it" if battle.archived else "is back"
    messages.success(request, f"{battle} {done}.")
    return stay(request, battle.get_absolute_url())
