"""Every change to a battle's course: each claims the revision first, and is all or nothing."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from random import SystemRandom
from typing import Literal

from django.db import transaction

from battles import secrets, storage
from battles.models import Battle, Step
from battles.muster import Muster
from battles.record import Record
from battles.reports.sight import Sight
from campaign import ledger
from campaign.words import shortened
from rules import battle as rules
from rules import unattended
from rules.attrition.events import (
    CaptureAnswered,
    EnemyPartyMet,
    Grind,
    PartyMoved,
    RetreatAnswered,
)
from rules.state import Decided, Event, Setup
from rules.twelve_d20.events import ScenePlayed
from rules.values import RuleError

MAX_STEPS = 5000
CHANCE = SystemRandom()
DECISIONS = (ScenePlayed, RetreatAnswered, CaptureAnswered, EnemyPartyMet)

Pace = Literal["step", "roll-on", "resolve"]


class Stale(Exception):
    """The form was made for an earlier moment of the battle."""


@transaction.atomic
def begin(battle: Battle, setup: Setup, muster: Muster) -> Battle:
    events = rules.begin(setup)
    battle.system, battle.setup = setup.system, storage.write(setup)
    battle.matchup = shortened(Sight(rules.replay(setup)).matchup, 250)
    battle.hidden = sorted(muster.hidden)
    if session := battle.campaign.sessions.first():
        battle.session, battle.date, battle.world_date = session, session.date, session.world_date
    battle.save()
    muster.enrol(battle)
    Step.objects.create(battle=battle, revision=0, events=storage.write(events))
    return battle


@contextmanager
def claimed(battle: Battle, revision: int, posted: bool = False) -> Iterator[None]:
    """Of any number of requests for one revision, one gets in."""
    with transaction.atomic():
        this_moment = Battle.objects.filter(pk=battle.pk, revision=revision)
        if battle.revision != revision or not this_moment.touch(revision=revision + 1):
            raise Stale
        if (battle.status == "posted") != posted:
            raise RuleError("Take back the losses first." if not posted else "Nothing is posted.")
        yield
    battle.revision += 1


@contextmanager
def claimed_with_rosters(battle: Battle, revision: int, posted: bool = False) -> Iterator[None]:
    # Always the campaign's lock and then the battle's, so that two requests cannot deadlock.
    with ledger.locked(battle.campaign), claimed(battle, revision, posted):
        yield


def answer(
    battle: Battle, revision: int, typed: Mapping[str, str], note: str = "", pace: Pace = "step"
) -> Record:
    with claimed(battle, revision):
        record = Record(battle)
        question = rules.ask(record.state)
        if question is None:
            raise RuleError("The battle is over.")
        unchosen = {c.key: c.usual for c in question.choices if not typed.get(c.key)}
        if pace == "resolve":
            typed = {**typed, **unchosen}
        events = rules.answer(record.state, question.reply(typed, CHANCE))
        first = Step(note=note, resolved=bool(unchosen) and isinstance(events[0], DECISIONS))
        onward: Iterable[list[Event]] = ()
        if pace == "resolve":
            onward = unattended.resolve(rules.apply(record.state, events), CHANCE)
        elif pace == "roll-on" and not unattended.calls_for_the_table(events):
            onward = unattended.roll_on(rules.apply(record.state, events), CHANCE)
        later = [(Step(resolved=isinstance(each[0], DECISIONS)), each) for each in onward]
        return _keep(record, [(first, events), *later])


def rule(
    battle: Battle,
    revision: int,
    ruling: Event,
    note: str = "",
    private: bool = True,
    muster: Muster | None = None,
) -> Record:
    with claimed(battle, revision):
        record = Record(battle)
        events = rules.rule(record.state, ruling)
        if muster:
            muster.enrol(battle)
            secrets.hide(battle.pk, muster.hidden)
        return _keep(record, [(Step(note=note, private=private), events)])


def correct(
    battle: Battle, revision: int, key: str, typed: str, note: str = "", private: bool = True
) -> Record:
    with claimed(battle, revision):
        record = Record(battle)
        events = rules.correct(record.state, key, typed, CHANCE)
        return _keep(record, [(Step(note=note, private=private), events)])


def move_party(battle: Battle, revision: int, key: str, overruled: bool = False) -> Record:
    with claimed(battle, revision):
        record = Record(battle)
        zone = record.state.zone(key) if isinstance(record.state, Grind) else None
        if zone is None:
            raise RuleError("Choose a zone of this battlefield.")
        return _keep(record, [(Step(), rules.rule(record.state, PartyMoved(zone, overruled)))])


def undo(battle: Battle, revision: int) -> Record:
    with claimed(battle, revision):
        live = Step.objects.filter(battle=battle.pk, struck=False)
        last = live.order_by("-pk").values("revision")[:1]
        if not live.filter(revision=last, revision__gt=0).update(struck=True):
            raise RuleError("There is nothing to undo.")
        return _with_status(Record(battle))


def _keep(record: Record, steps: list[tuple[Step, list[Event]]]) -> Record:
    battle = record.battle
    ending = record.state.outcome or isinstance(steps[0][1][0], Decided)
    if len(record.steps) + len(steps) > MAX_STEPS and not ending:
        raise RuleError(f"A battle has at most {MAX_STEPS:,} steps. End this one with a ruling.")
    for step, events in steps:
        step.battle, step.revision, step.events = battle, battle.revision + 1, storage.write(events)
    Step.objects.bulk_create([step for step, _ in steps])
    for step, events in steps:
        record.add(step.pk, step.revision, events, step.note, step.private, step.resolved)
    return _with_status(record)


def _with_status(record: Record) -> Record:
    status = "open" if rules.ask(record.state) else "decided"
    if status != record.battle.status or record.battle.aftermath:
        record.battle.touch(status=status, aftermath="")  # one that was taken back no longer fits
    return record
