"""What an aftermath writes down: the wounded, fates, places and survivors."""

import pytest

from campaign.ledger.strength import unit_counts
from campaign.models import Army, Character, Place, UnitType
from rules.state import Decided
from tests import factories, table
from tests.battles.test_aftermath import box, decided, take_back
from tests.table import heads, submit, text_of


@pytest.fixture
def ours(campaign):
    return factories.army_of(campaign, {"Levy": 1000, "Archers": 12})


@pytest.fixture
def theirs(campaign):
    return factories.army_of(campaign, {"Levy": 1000})


@pytest.fixture
def mote(campaign, ours):
    return Place.objects.create(campaign=campaign, name="Mote", domain=ours.domain, defence=1)


def numbers(army):
    return [(unit.heads, unit.wounded) for unit in unit_counts(army=army)]


@pytest.mark.parametrize(("share", "wounded"), [("", 0), (50, 120), (100, 240)])
def test_the_wounded_are_a_share_of_each_units_losses(ours, theirs, share, wounded):
    battle = decided(ours, theirs)
    table.post_losses(battle, {"share-0": share, box(battle, "lost", unit=1): 0})
    assert numbers(ours) == [(760, wounded), (12, 0)]
    assert numbers(theirs) == [(920, 0)]


def test_a_place_stays_if_the_referee_says_so(owner, ours, theirs, mote):
    battle = decided(ours, theirs, site=mote.pk)
    refused = submit(owner, battle.url("aftermath"), {"taker": ours.domain_id})
    assert "Select a valid choice" in text_of(refused)
    submit(owner, battle.url("aftermath"), {"taker": ""})
    assert (Place.objects.get().domain, heads(theirs)) == (ours.domain, [920])


def test_a_place_that_has_passed_on_is_not_handed_back(owner, campaign, ours, theirs, mote):
    first = table.post_losses(decided(ours, theirs, site=mote.pk), {"taker": theirs.domain_id})
    third = factories.army_of(campaign, {"Levy": 900})
    table.post_losses(decided(theirs, third, site=mote.pk), {"taker": third.domain_id})
    assert "would be taken back too: Battle" in take_back(owner, first)
    assert (Place.objects.get().domain, heads(ours)) == (third.domain, [760, 9])


def test_a_character_who_has_died_since_is_not_captured(owner, ours, theirs):
    factories.Character(army=ours, dodge=7)
    battle = decided(ours, theirs)
    Character.objects.update(status="dead")
    assert "has died since" in text_of(submit(owner, battle.url("aftermath")))
    assert (Character.objects.get().status, heads(ours)) == ("dead", [1000, 12])


def test_a_typed_captive_is_listed_until_the_losses_are_taken_back(owner, campaign, theirs):
    battle = table.post_losses(decided("900 levy", theirs, campaign, a_characters="Osric 7"))
    listed = Character.objects.filter(archived=False).values_list("name", "status", "captor")
    assert list(listed.all()) == [("Osric", "captive", theirs.domain_id)]
    take_back(owner, battle)
    assert not listed.exists()


def test_survivors_keep_their_wounded_and_the_campaigns_unit_types(owner, campaign):
    battle, types = decided("50 archers, 10 levy", "25 levy", campaign), UnitType.objects.count()
    typed = {box(battle, "lost"): 30, box(battle, "wounded"): 20, box(battle, "lost", unit=1): 10}
    table.post_losses(battle, typed)
    submit(owner, battle.url("survivors", 0), {"name": "The Remnant"})
    assert numbers(Army.objects.get()) == [(20, 20)]
    assert UnitType.objects.count() == types


@pytest.mark.parametrize("why", ["not posted", "a rehearsal", "on a roster"])
def test_only_typed_troops_of_a_posted_battle_are_saved(owner, campaign, ours, why):
    more = {"mode": "rehearsal"} if why == "a rehearsal" else {}
    battle = table.begin(campaign, ours, "50 archers", **more)
    table.rule(battle, Decided(None, "called off"))
    if why != "not posted":
        table.post_losses(battle)
    address = battle.url("survivors", 0 if why == "on a roster" else 1)
    assert "no survivors left to save" in text_of(submit(owner, address, {"name": "The Remnant"}))
    assert Army.objects.get() == ours
