"""Battles, take-backs, moves, captives and archiving in any order.

Every head is always in exactly one place, and what History has said it goes on saying.
"""

from contextlib import ExitStack, contextmanager

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from battles.forms.aftermath import AftermathForm
from battles.models import Battle
from battles.play import aftermath
from battles.replay.record import Record
from campaign import ledger
from campaign.ledger import charting, history, strength
from campaign.ledger.headings import Contents
from campaign.models import Army, Domain, Entry, Posting, Unit, UnitType
from campaign.roster import archiving, changes, editing, grid
from campaign.roster.revising import unit_rows
from rules.state import Decided
from rules.values import RuleError
from tests import factories, table

PICK = st.integers(0, 99)
FEW = st.integers(1, 9)


def pick(rows, number):
    rows = list(rows.order_by("pk"))
    if not rows:
        raise ValidationError("There is none.")
    return rows[number % len(rows)]


class Campaign(RuleBasedStateMachine):
    done = set()

    def __init__(self):
        super().__init__()
        self.undo = ExitStack()
        self.undo.enter_context(table.rolled_back())
        self.campaign = factories.campaign_of(factories.Referee())
        armies = [factories.army_of(self.campaign, {"Levy": 60, "Archers": 40}) for _ in "abc"]
        self.dead, self.said, self.mustered = {}, {}, Posting.objects.latest("pk").pk
        self.subjects = [*armies, *(army.domain for army in armies)]
        self.fight(0, 0, 3, 4, now=True)

    def teardown(self):
        self.undo.close()

    @contextmanager
    def attempt(self, name):
        """A refusal is allowed, and must change nothing."""
        try:
            with transaction.atomic():
                yield
            self.done.add(name)
        except (ValidationError, RuleError):
            pass

    @rule(first=PICK, second=PICK, lost=FEW, taken=FEW, now=st.booleans())
    def fight(self, first, second, lost, taken, now):
        with self.attempt("fight"):
            able = Army.objects.filter(archived=False, units__archived=False).distinct()
            sides = pick(able, first), pick(able.exclude(pk=pick(able, first).pk), second)
            if not all(any(table.heads(army)) for army in sides):
                return
            battle = table.begin(self.campaign, *sides, mode="paper")
            table.rule(battle, Decided(0, "rout"))
        if now:
            self.post(-1, lost, taken)

    @rule(which=PICK, lost=FEW, taken=FEW)
    def post(self, which, lost, taken):
        with self.attempt("post"):
            battle = pick(Battle.objects.filter(status="decided"), which)
            key = Record(battle).state.sides[1].units[0].key
            typed = {f"lost-{key}": lost, f"wounded-{key}": 1, f"captured-{key}": taken}
            typed["shortfall"] = AftermathForm(None, Record(battle)).shortfall
            form = AftermathForm(table.aftermath_data(battle, typed), Record(battle))
            if form.is_valid():
                aftermath.post(form.record, battle.revision, form.decisions())
                self.dead[battle.pk] = lost - 1

    @rule(which=PICK)
    def take_back_a_battle(self, which):
        with self.attempt("take back a battle"):
            battle = pick(Battle.objects.filter(status="posted"), which)
            aftermath.take_back(battle, battle.revision)
            del self.dead[battle.pk]

    @rule(which=PICK)
    def take_back_or_redo(self, which):
        with self.attempt("take back"):
            ledger.reverse(pick(Posting.objects.filter(pk__gt=self.mustered, battle=""), which))

    @rule(unit=PICK, to=PICK, count=st.none() | FEW, merging=st.booleans())
    def move(self, unit, to, count, merging):
        with self.attempt("move"):
            live = Unit.objects.filter(archived=False)
            if merging:
                changes.merge(pick(live, unit), pick(live, to))
            else:
                changes.transfer(pick(live, unit), pick(Army.objects.all(), to), count)

    @rule(band=PICK, to=PICK, count=FEW)
    def release(self, band, to, count):
        with self.attempt("release"):
            held = pick(strength.captives_held(self.campaign), band)
            home = changes.usual_home(held) or pick(Army.objects.all(), to)
            changes.free_captives(held, "release", min(count, held.heads), home)

    @rule(model=st.sampled_from([Unit, Army, Domain]), which=PICK, back=st.booleans())
    def archive(self, model, which, back):
        with self.attempt("restore" if back else "archive"):
            part = pick(model.objects.filter(archived=back), which)
            (archiving.restore if back else archiving.archive)(part)

    @rule(which=PICK, to=PICK, retype=st.booleans())
    def reassign(self, which, to, retype):
        with self.attempt("reassign"):
            if retype:
                unit = pick(Unit.objects.filter(archived=False), which)
                (row,) = unit_rows(pk=unit.pk)
                kind = pick(UnitType.objects.filter(archived=False), to)
                grid.revise(unit.army, grid.Revision([(row._replace(type=kind.pk), None)]))
            else:
                army = pick(Army.objects.filter(archived=False), which)
                army.domain = pick(Domain.objects.filter(archived=False), to)
                editing.edit(army, ["domain"])

    @invariant()
    def every_head_is_in_one_place(self):
        units = strength.unit_counts(campaign=self.campaign)
        live = Army.objects.filter(archived=False, domain__archived=False)
        listed = {unit.pk for unit in strength.unit_counts(army__in=live, archived=False)}
        assert all(u.pk in listed or not (u.heads or u.wounded) for u in units)
        assert all(min(unit.heads, unit.wounded) >= 0 for unit in units)
        held = sum(band.heads for band in strength.captives_held(self.campaign))
        sent = Entry.objects.filter(derived=True)  # those of moves and mergers add up to none
        at_home = -sum(entry.heads + entry.wounded for entry in sent)
        serving = sum(unit.heads + unit.wounded for unit in units)
        assert serving + held + at_home + sum(self.dead.values()) == 300
        for domain in self.subjects[3:]:
            charted = sum(n for _, n in charting.changes_in_heads(domain))
            assert charted == sum(u.heads for u in strength.unit_counts(army__domain=domain))

    @invariant()
    def the_past_stays_as_it_was(self):
        for subject in self.subjects:
            postings = list(Contents(self.campaign, subject).postings)
            now = {
                (repr(subject), pk): lines
                for pk, lines in history.lines_of(postings, subject).items()
            }
            assert all(
                now.get(key) == lines for key, lines in self.said.items() if key[0] == repr(subject)
            )
            self.said |= now


class AfterRoundsOfOtherRules(Campaign):
    """It begins with a battle whose losses were played out, and posted as they added up."""

    done = set()

    def __init__(self):
        super().__init__()
        battle = table.begin_other(self.campaign, self.subjects[1], self.subjects[2])
        archers = Record(battle).state.sides[1].units[1].key
        table.play(battle, heads_0=7, percent_1=10)
        table.play(battle, heads_0=5, **{f"whole-{archers}": "on"})
        table.play(battle, do="end", victor=0, ending="surrender")
        table.post_losses(battle)
        self.dead[battle.pk] = 7 + 5 + 6 + 40


def test_every_head_is_in_one_place_after_a_battle_under_other_rules(db):
    few = settings(max_examples=3, stateful_step_count=12)
    run_state_machine_as_test(AfterRoundsOfOtherRules, settings=few)


def test_captives_cannot_be_freed_into_an_archived_army(campaign):
    armies = [factories.army_of(campaign, {"Levy": 60}) for _ in "ab"]
    battle = table.begin(campaign, *armies, mode="paper")
    table.rule(battle, Decided(0, "surrender"))
    table.post_losses(battle)
    archiving.archive(armies[1])
    with pytest.raises(ValidationError, match="is archived"):
        changes.free_captives(strength.captives_held(campaign).get(), "release", 5, armies[1])


def test_every_head_is_in_one_place_and_the_past_stays_as_it_was(db):
    run_state_machine_as_test(Campaign, settings=settings(max_examples=10, stateful_step_count=20))
    assert len(Campaign.done) == 9
