"""Every change to a battle's course: each claims the revision first, and is all or nothing."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import SystemRandom
from typing import Literal, NamedTuple

from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from battles.models import Battle, Step
from battles.replay.corrections import types_for, uncorrected
from battles.replay.record import Record, as_stored
from battles.replay.waiting import waiting_rolls
from battles.setup.freezing import freeze_force, multiplied
from battles.setup.keys import Keys
from battles.setup.learning import NOTHING, Learnt, remember
from battles.setup.plan import ChosenForce
from battles.values import storage
from campaign import ledger, recap_lines
from campaign.display.calendar import FIRST_DAY, or_first
from campaign.models import Entry
from campaign.places.sides import sides_at
from rules import battle as rules
from rules import unattended
from rules.dice import Roll
from rules.state import Decided, Event, Joined, Returned
from rules.values import RuleError, SideIndex

MAX_STEPS = 5000
CHANCE = SystemRandom()

Pace = Literal["step", "roll-on", "resolve"]


class Stale(Exception):
    """The form was made for an earlier moment of the battle."""


class Reason(NamedTuple):
    note: str = ""
    private: bool = True


_NO_REASON = Reason()


@contextmanager
def claimed(
    battle: Battle, revision: int, posted: bool = False, also: Mapping[str, object] = {}
) -> Iterator[None]:
    """Of any number of requests for one revision, one gets in."""
    with ledger.locked(battle.campaign):
        this_moment = Battle.objects.filter(pk=battle.pk, revision=revision)
        if battle.revision != revision or not this_moment.update(revision=revision + 1, **also):
            raise Stale
        if (battle.status == "posted") != posted:
            raise RuleError("Take back the losses first." if not posted else "Nothing is posted.")
        yield
    battle.revision += 1


def answer(
    battle: Battle, revision: int, typed: Mapping[str, str], note: str = "", pace: Pace = "step"
) -> Record:
    # The players' table follows the fighting, but not a play to the end, which may be undone.
    shown = {"shown": timezone.now()} if battle.shared and pace != "resolve" else {}
    with claimed(battle, revision, also=shown):
        record = Record(battle)
        question = rules.ask(record.state)
        if question is None:
            raise RuleError("The battle is over.")
        if pace != "step" and not question.has_usual_answer:
            raise RuleError("Under these rules, only you can say what happens.")
        unchosen = {c.key: c.usual for c in question.choices if not typed.get(c.key)}
        if pace == "resolve":
            typed = {**typed, **unchosen}
        reply = question.reply(typed, CHANCE, _take_waiting(record))
        events = rules.answer(record.state, reply)
        first = Step(note=note, resolved=bool(unchosen) and events[0].is_decision)
        onward: Iterable[list[Event]] = ()
        if pace == "resolve":
            onward = unattended.resolve(rules.apply(record.state, events), CHANCE)
        elif pace == "roll-on" and not unattended.needs_the_table(events):
            onward = unattended.roll_on(rules.apply(record.state, events), CHANCE)
        later = [(Step(resolved=each[0].is_decision), each) for each in onward]
        return _add_steps(record, [(first, events), *later])


def resume(battle: Battle) -> None:
    """The players' Table pages and the TV turn to it, if it is shared."""
    if battle.shared:
        battle.update(shown=timezone.now())


def rule(battle: Battle, revision: int, ruling: Event, why: Reason = _NO_REASON) -> Record:
    with claimed(battle, revision):
        record = Record(battle)
        return _add_ruling(record, rules.rule(record.state, ruling), why)


def reinforce(
    battle: Battle,
    revision: int,
    side: SideIndex,
    force: ChosenForce,
    hidden: bool = False,
    why: Reason = _NO_REASON,
    returning: Sequence[str] = (),
    learnt: Learnt = NOTHING,
) -> Record:
    with claimed(battle, revision):
        battle.refresh_from_db(fields=["overrides", "names"])
        record = Record(battle)
        rulings: list[Event] = [Returned(side, tuple(returning))] if returning else []
        if force.units or force.characters:
            rulings.append(_arrivals(record, side, force, hidden))
        if not rulings:
            raise RuleError("Choose an army, or type who arrives.")
        if not battle.rehearsal:
            remember(battle.campaign, learnt)
        # A step each, since players may see one and not the other. The reason goes with the last.
        state, steps = record.state, []
        for ruling in rulings:
            events, said = rules.rule(state, ruling), why if ruling is rulings[-1] else _NO_REASON
            steps.append((Step(note=said.note, private=said.private), events))
            state = rules.apply(state, events)
        return _add_steps(record, steps)


def _walled(record: Record, side: SideIndex, force: ChosenForce) -> ChosenForce:
    """The place's walls count for the newcomers who are inside them, and for no others."""
    battle, fighting = record.battle, record.state.sides[side]
    whole = next((m.amount for m in fighting.modifiers if m.name == battle.site_called), None)
    walls = whole or next((u.walls for u in record.setup.sides[side].units if u.walls != 1), None)
    if not (walls and battle.site_id and record.system.MODIFIERS.multiplies):
        return force
    inside = sides_at(battle.campaign, battle.site_id).inside()
    away = {army.pk for army in force.armies if any(army.position[:2])} - inside
    if whole:  # the whole side has that multiplier, so it is undone
        return multiplied(force, 1 / walls, away.__contains__)
    return multiplied(force, walls, lambda army: army not in away)


def _arrivals(record: Record, side: SideIndex, force: ChosenForce, hidden: bool) -> Joined:
    """Gives the newcomers their keys, and keeps those on the battle."""
    battle, keys = record.battle, Keys(record.battle)
    force = _walled(record, side, force)
    units, armies, characters = freeze_force(force, keys)
    here = {army.key for army in record.state.sides[side].armies}
    new = tuple(army for army in armies if army.key not in here)
    # An army keeps its key, and may have come hidden once before and been undone.
    present = {army.key for each in record.state.sides for army in each.armies}
    back = {army.key for army in new} - present
    overrides = {key: value for key, value in battle.overrides.items() if key not in back}
    if hidden:
        for arrivals in (units, new, characters):
            keys.overrides |= {each.key: True for each in arrivals}
    keys.save(battle)
    battle.update(overrides=overrides | keys.overrides)
    if battle.names:
        stored = (unit for each in as_stored(battle).state.sides for unit in each.units)
        battle.update(names=battle.names | types_for(units, stored, battle))
    return Joined(side, units, new, characters)


def correct(
    battle: Battle, revision: int, key: str, typed: str, why: Reason = _NO_REASON
) -> Record:
    with claimed(battle, revision):
        record = Record(battle)
        return _add_ruling(record, rules.correct(record.state, key, typed, CHANCE), why)


def move(battle: Battle, revision: int, key: str, overruled: bool = False) -> Record:
    with claimed(battle, revision):
        record = Record(battle)
        for offered in record.system.moves(record.state):
            if offered.key == key:
                ruling = offered.overruled if overruled else offered.ruling
                return _add_steps(record, [(Step(), rules.rule(record.state, ruling))])
        raise RuleError("Choose one of the moves on offer.")


def undo(battle: Battle, revision: int) -> Record:
    """Players' rolls that are still waiting are the last thing that happened."""
    with claimed(battle, revision):
        if battle.dice_of_players and _take_waiting(record := Record(battle)):
            return record
        if battle.waiting:
            battle.update(waiting={})
        live = Step.objects.filter(battle=battle.pk, struck=False)
        last = live.order_by("-pk").values("revision")[:1]
        if not live.filter(revision=last, revision__gt=0).update(struck=True):
            raise RuleError("There is nothing to undo.")
        return _with_status(Record(battle))


def _take_waiting(record: Record) -> dict[str, Roll]:
    battle = record.battle
    if battle.dice_of_players:  # a roll may have come in since the battle's row was read
        battle.refresh_from_db(fields=["waiting"])
    rolls = waiting_rolls(battle, rules.ask(record.state))
    if battle.waiting:
        battle.update(waiting={})
    return rolls


def _add_ruling(record: Record, events: list[Event], why: Reason) -> Record:
    return _add_steps(record, [(Step(note=why.note, private=why.private), events)])


def _add_steps(record: Record, steps: list[tuple[Step, list[Event]]]) -> Record:
    battle = record.battle
    ending = record.state.outcome or any(isinstance(e, Decided) for e in steps[0][1])
    if len(record.steps) + len(steps) > MAX_STEPS and not ending:
        raise RuleError(f"A battle has at most {MAX_STEPS:,} steps. End this one with a ruling.")
    steps = [(step, uncorrected(events, battle)) for step, events in steps]
    for step, events in steps:
        step.battle, step.revision, step.events = battle, battle.revision + 1, storage.write(events)
    Step.objects.bulk_create([step for step, _ in steps])
    for step, events in steps:
        record.add(step.pk, step.revision, events, step.note, step.private, step.resolved)
    return _with_status(record)


def _with_status(record: Record) -> Record:
    status = "open" if rules.ask(record.state) else "decided"
    if status != record.battle.status:
        record.battle.update(status=status)
    # Version 1 did not keep what the dice had given, so it cannot tell what still fits.
    if record.battle.aftermath and not storage.read_aftermath(record.battle.aftermath).rolled:
        record.battle.update(aftermath="")
    return record


def edit_note(step: Step, fields: Collection[str]) -> None:
    with ledger.locked(step.battle.campaign):
        step.save(update_fields=fields)


def edit_words(battle: Battle, fields: Collection[str]) -> None:
    changes = {name: getattr(battle, name) for name in fields}
    if changes.keys() - {"note", "session"}:
        changes["changed"] = timezone.now()
    with ledger.locked(battle.campaign):
        if changes.get("session"):
            sessions = battle.campaign.sessions
            new = sessions.get(pk=changes["session"].pk)
            # A battle that is in no session may have been left out of any.
            for old in sessions.filter(battle=battle) or sessions.exclude(lines={}):
                recap_lines.carry_over(old, new)
        battle.update(**changes)
        postings = battle.campaign.postings.filter(battle=battle.slug)
        # Wounds that were given days of their own count them from the battle.
        was = Coalesce(Subquery(postings.filter(pk=OuterRef("posting")).values("day")), FIRST_DAY)
        wounds = Entry.objects.filter(posting__in=postings, due__isnull=False)
        wounds.update(due=F("due") - was + or_first(battle.day))
        postings.update(session=battle.session_id, day=battle.day)
