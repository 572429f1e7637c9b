"""Attrition's manpower and zones, with the secrets left out."""

import pytest
from msgspec.structs import replace

from battles.play import steps
from battles.systems.attrition.facts import FieldChanged, PartyWent, TurnFought
from rules.attrition.events import FieldLaid
from rules.attrition.zones import Zone
from tests import factories, table
from tests.secrecy.scenes import SECRET, armies, facts, hide, reinforce, seen

CAMP, FORD = Zone("camp", "Camp", ("ford",)), Zone("ford", "Ford", event="A horn sounds.")


@pytest.fixture
def battle(campaign):
    battle = table.begin(campaign, *armies(campaign), system="attrition", party=0)
    table.rule(battle, FieldLaid((CAMP, FORD)))
    return battle


def walk(battle, *keys):
    for key in keys:
        steps.move(battle, battle.revision, key)


def test_manpower_in_sight_never_falls_below_nothing(campaign):
    ours = factories.army_of(campaign, {"Levy": 3}, domain__players=True)
    factories.unit_of(ours, 200, hidden=True)
    battle = table.begin(campaign, ours, "200 levy", system="attrition", party="none")
    table.turn(battle, 1, 10, 100, 10)
    assert facts(battle, TurnFought)[0].sides[0].left == 0


def test_manpower_in_sight_is_counted_again_when_troops_arrive(campaign):
    ours, theirs = armies(campaign)
    factories.unit_of(ours, 40, hidden=True)
    battle = table.begin(campaign, ours, theirs, system="attrition", party="none")
    reinforce(battle, 0, 10, hidden=False)
    table.turn(battle, 50, 5, 50, 5)
    assert seen(battle).forces[0].figures.strength.total == 137
    assert facts(battle, TurnFought)[0].sides[0].before == 147


def test_a_zones_event_is_told_only_on_the_first_visit(battle):
    walk(battle, "ford", "camp", "ford")
    told = [went.zone.event for went in facts(battle, PartyWent) if went.zone.key == "ford"]
    assert told == ["A horn sounds.", ""]


def test_a_hidden_zone_is_not_moved_to_or_next_to_another(battle):
    walk(battle, "ford")
    hide(battle, "ford")
    assert "ford" not in repr(seen(battle)).lower()


def test_the_party_begins_at_the_first_zone_that_is_not_hidden(battle):
    walk(battle, "ford", "camp", "ford")
    hide(battle, "camp")
    assert [went.first for went in facts(battle, PartyWent)] == [True, False]


def test_a_move_names_its_zone_as_it_is_called_now(battle):
    walk(battle, "ford")
    table.rule(battle, FieldLaid((replace(CAMP, name="Tents"), FORD)))
    assert [went.zone.name for went in facts(battle, PartyWent)] == ["Tents", "Ford"]


def test_a_zone_comes_into_view_without_what_waits_there(battle):
    lair = Zone("lair", "Lair", ("ford",), event=SECRET, enemy_party=True, revealed=True)
    table.rule(battle, FieldLaid((CAMP, FORD, lair)))
    assert facts(battle, FieldChanged) == [FieldChanged([(Zone("lair", "Lair"), False)])]


def test_a_change_to_zones_out_of_sight_leaves_no_step(battle):
    before = seen(battle)
    table.rule(battle, FieldLaid((CAMP, FORD, Zone("lair", SECRET))))
    assert seen(battle) == before


def test_the_number_of_zones_is_not_told(battle):
    assert facts(battle, FieldChanged) == []
