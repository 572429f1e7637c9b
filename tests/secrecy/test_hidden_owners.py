"""What a hidden army or domain takes along."""

import pytest

from battles.play.survivors import save_survivors
from campaign.models import Army, Place
from tests import factories, table
from tests.secrecy.scenes import SECRET, armies, decide, hide, put, seen, side


def test_a_character_stays_hidden_with_the_army_that_they_fought_in(campaign):
    ours, theirs = armies(campaign)
    captain = factories.Character(army=theirs, name=SECRET)
    battle = table.begin(campaign, ours, theirs)
    put(captain, army=None)
    assert SECRET in repr(seen(battle))
    put(theirs, hidden=True)
    assert SECRET not in repr(seen(battle))


def test_a_character_is_not_hidden_with_the_army_that_they_have_since_joined(campaign):
    ours, theirs = armies(campaign)
    captain = factories.Character(army=ours, name=SECRET)
    battle = table.begin(campaign, ours, theirs)
    put(captain, army=theirs)
    hide(battle, side(battle, 1).armies[0].key)
    assert SECRET in repr(seen(battle))


def test_those_who_are_on_no_roster_are_hidden_with_their_army(campaign):
    ours, theirs = armies(campaign)
    factories.Character(army=theirs, name=SECRET)
    battle = table.begin(campaign, ours, theirs)
    battle.participants.filter(army=None, domain=None).delete()
    put(theirs, hidden=True)
    force = seen(battle).forces[1]
    assert (force.troops, force.characters) == ([], [])


def test_hiding_a_sides_name_does_not_hide_its_saved_survivors(campaign):
    battle = table.begin(campaign, "50 levy", "90 archers", b_name=SECRET)
    decide(battle)
    save_survivors(table.post_losses(battle), 1, "The Remnant", "")
    hide(battle, "side-1")
    assert Army.objects.get().name == "The Remnant"
    assert seen(battle).labels.names[1] == "The defenders"
    assert seen(battle).forces[1].troops


@pytest.mark.parametrize("named_after", ["army", "domain"])
def test_a_side_loses_a_name_that_it_shares_with_something_hidden(campaign, named_after):
    ours, theirs = armies(campaign)
    part = theirs if named_after == "army" else theirs.domain
    battle = table.begin(campaign, ours, theirs, b_name=part.name.upper())
    assert seen(battle).labels.names[1] == part.name.upper()
    put(part, hidden=True)
    assert seen(battle).labels.names[1] == "The unknown force"


def test_a_hidden_side_is_not_said_to_defend_and_two_are_told_apart(campaign):
    ours, theirs = armies(campaign)
    battle = table.begin(campaign, ours, theirs)
    put(theirs, hidden=True)
    assert seen(battle).labels.names[1] == seen(battle).short_names[1] == "The unknown force"
    put(ours, hidden=True)
    assert seen(battle).labels.names == ("The attackers", "The defenders")


def test_a_hidden_army_brings_neither_its_domains_name_nor_its_colour(campaign):
    ours, theirs = armies(campaign)
    put(theirs.domain, colour="plum")
    battle = table.begin(campaign, ours, theirs)
    assert seen(battle).labels.colours[1] == "plum"
    put(theirs, hidden=True)
    assert "plum" not in seen(battle).labels.colours
    assert seen(battle).forces[1].domains == []


def test_a_place_is_hidden_under_its_new_name(campaign):
    ours, theirs = armies(campaign)
    lair = Place.objects.create(campaign=campaign, name="Owl", domain=theirs.domain, defence=2)
    battle = table.begin(campaign, ours, theirs, site=lair.pk)
    put(lair, name=SECRET)
    battle.update(place=f"Below the {SECRET.lower()}")
    assert seen(battle).place
    hide(battle, side(battle, 1).armies[0].domain.key)
    assert seen(battle).place
    hide(battle, "site")
    assert seen(battle).place == ""
