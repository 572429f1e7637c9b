"""The wounded recover on their day, wherever they have gone."""

import pytest
from django.core.exceptions import ValidationError

from battles.play import aftermath
from campaign import ledger
from campaign.ledger.wounded import batches
from campaign.roster import changes
from tests import factories, table
from tests.battles.test_aftermath import decided
from tests.campaign.time.war import address, numbers, settle
from tests.table import submit, wait


def waiting(army):
    army.campaign.refresh_from_db()
    due = batches(army.campaign, army=army)
    return [tuple(batch) for unit in sorted(due) for batch in due[unit]]


@pytest.fixture
def unit(owner, red):
    """Four recover on Day 5, and six after the usual ten days."""
    unit = red.units.get()
    table.in_grid(owner, unit, heads=94, wounded=6)
    table.in_grid(owner, unit, {"due": "Day 5"}, heads=90, wounded=10)
    return unit


def test_each_batch_recovers_on_its_day(dated, red, unit):
    seen = []
    for days in (3, 1, 5, 1):
        wait(dated, days)
        seen += numbers(red)
    assert seen == [(90, 10), (94, 6), (94, 6), (100, 0)]


def test_with_no_usual_time_they_wait_for_the_referee(dated, red, unit):
    settle(dated, recovery_days=None)
    wait(dated, 100)
    assert numbers(red) == [(94, 6)]


@pytest.mark.parametrize("fit", ["+5", "+0"])
def test_those_who_heal_or_die_by_hand_do_not_recover_again(owner, dated, red, unit, fit):
    table.in_grid(owner, unit, heads=fit, wounded="-5")
    assert waiting(red) == [(11, 5)]
    ledger.reverse(dated.postings.latest("pk"))
    assert waiting(red) == [(5, 4), (11, 6)]


def test_they_keep_their_days_when_transferred(owner, dated, red, blue, unit):
    wait(dated, 2)
    submit(owner, address("change_unit", unit, "transfer"), {"army": blue.pk})
    assert (waiting(red), waiting(blue)) == ([], [(5, 4), (11, 6)])
    ledger.reverse(dated.postings.latest("pk"))
    assert (waiting(red), waiting(blue)) == ([(5, 4), (11, 6)], [])


def test_they_stay_behind_in_a_split_and_keep_their_days_in_a_merge(dated, red, unit):
    changes.split(unit, 40, "Van")
    van = red.units.get(name="Van")
    assert numbers(red) == [(50, 10), (40, 0)]
    factories.correct(van, 39, 1, due=7)
    wait(dated, 2)
    changes.merge(unit, van)
    assert waiting(red) == [(5, 4), (7, 1), (11, 6)]


def test_a_wound_that_is_taken_back_is_not_healed(dated, red, unit):
    reversal = ledger.reverse(dated.postings.latest("pk"))
    assert waiting(red) == [(11, 6)]
    wait(dated, 2)
    ledger.reverse(reversal)
    assert waiting(red) == [(5, 4), (11, 6)]


@pytest.fixture
def fought(dated):
    ours = factories.army_of(dated, {"Medium infantry": 50})
    return ours, decided(ours, factories.army_of(dated, {"Medium infantry": 57}))


@pytest.mark.parametrize(("typed", "day"), [("", 11), ("3", 4)])
def test_a_battles_wounds_can_take_their_own_time(owner, fought, typed, day):
    ours, battle = fought
    submit(owner, battle.url("aftermath"), {"share-0": 50, "recovery_days": typed})
    assert waiting(ours) == [(day, 6)]


def test_a_battle_taken_back_unwounds_those_who_have_merged_since(dated, fought):
    ours, battle = fought
    table.post_losses(battle, {"share-0": 50})
    veterans, reserve = ours.units.get(), factories.unit_of(ours, 20)
    factories.correct(reserve, 18, 2, due=3)
    changes.merge(veterans, reserve)
    aftermath.take_back(battle, battle.revision)
    assert waiting(ours) == [(3, 2)]
    wait(dated, 30)
    assert numbers(ours) == [(70, 0)]


def test_a_change_that_cannot_be_taken_back_says_what_is_in_the_way(dated, red, unit):
    wounding = dated.postings.latest("pk")
    wait(dated, 20)
    with pytest.raises(
        ValidationError, match=r"rests on this: “Time passed: \+4 levy, −4 wounded”"
    ):
        ledger.reverse(wounding)
