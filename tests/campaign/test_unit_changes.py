"""Splitting, merging, correcting and archiving units, and what stays hidden meanwhile."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from campaign.ledger import strength
from campaign.models import Unit, UnitType
from campaign.roster import changes
from tests import factories
from tests.table import archive, heads, submit, text_of


@pytest.fixture
def army(campaign):
    return factories.Army(campaign=campaign)


def change(client, unit, kind, **typed):
    return submit(client, reverse("change_unit", args=[unit.campaign_id, unit.pk, kind]), typed)


def numbers(unit):
    now = strength.unit_count(unit)
    return now.heads, now.wounded


@pytest.mark.parametrize("marked", ["unit", "army", "domain", None])
@pytest.mark.parametrize("kind", ["split", "transfer"])
def test_troops_who_leave_a_unit_are_as_secret_as_it_was(owner, campaign, army, kind, marked):
    domain = factories.Domain(campaign=campaign, hidden=marked == "domain")
    home = factories.Army(campaign=campaign, domain=domain, hidden=marked == "army")
    unit = factories.unit_of(home, 30, hidden=marked == "unit")
    change(owner, unit, kind, heads=10, army=army.pk)
    new = Unit.objects.exclude(pk=unit.pk).get()
    assert new.army == (army if kind == "transfer" else home)
    assert (new.hidden or new.army.secret) == bool(marked)


def test_troops_who_stay_within_hidden_armies_are_revealed_with_them(owner, campaign):
    home, ally = (factories.Army(campaign=campaign, hidden=True) for _ in "ab")
    unit = factories.unit_of(home, 30)
    change(owner, unit, "split", heads=10)
    change(owner, unit, "transfer", heads=5, army=ally.pk)
    assert [each.hidden for each in Unit.objects.all()] == [False] * 3


@pytest.mark.parametrize("hidden", [(False, False), (False, True), (True, True)])
def test_a_merge_brings_the_wounded_along(owner, army, hidden):
    unit, into = (factories.unit_of(army, 20, hidden=each) for each in hidden)
    factories.correct(unit, 7, 3)
    change(owner, unit, "merge", into=into.pk)
    assert (heads(army), numbers(into)) == ([27], (27, 3))


def test_a_hidden_unit_does_not_merge_into_an_open_one(owner, army):
    unit, into = factories.unit_of(army, 7, hidden=True), factories.unit_of(army, 20)
    assert "is hidden from players" in text_of(change(owner, unit, "merge", into=into.pk))
    assert heads(army) == [7, 20]


def test_a_unit_merges_with_neither_itself_nor_another_type(army):
    unit = factories.unit_of(army, 7)
    for into in (unit, factories.unit_of(army, 20, "Archers")):
        with pytest.raises(ValidationError, match="another of the same type"):
            changes.merge(unit, into)


def test_the_wounded_count_towards_a_units_limit(army):
    with pytest.raises(ValidationError, match="would pass 1,000,000 heads"):
        factories.correct(factories.unit_of(army, 1), 1_000_000, 1)


def test_the_wounded_draw_wage_and_are_worth_nothing(army):
    UnitType.objects.filter(name="Light cavalry").update(wage=3)
    factories.correct(factories.unit_of(army, 1, "Light cavalry"), 7, 2)
    totals = strength.total(strength.unit_counts(army=army))
    assert (totals.value, totals.worth, totals.wage) == (56, 70, 27)


@pytest.mark.parametrize("had", [(20, 0), (0, 4), (0, 0)])
def test_an_archived_unit_is_empty_until_it_is_restored(owner, campaign, army, had):
    unit = factories.unit_of(army, 1)
    factories.correct(unit, *had)
    archive(owner, "units", unit)
    assert (heads(army), numbers(unit)) == ([], (0, 0))
    archive(owner, "units", unit, "restore")
    assert (heads(army), numbers(unit)) == ([had[0]], had)


def test_restoring_a_listed_unit_does_not_recall_those_sent_home(owner, campaign, army):
    unit = factories.unit_of(army, 20)
    factories.disband(unit, 5)
    archive(owner, "units", unit, "restore")
    assert heads(army) == [15]
