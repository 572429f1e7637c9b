"""An Attrition battle's turns, changes of forces, encounters and zones."""

from fractions import Fraction
from random import Random

import pytest

from rules import battle
from rules.attrition.events import FieldLaid, PartyMoved
from rules.attrition.strength import MAX_MANPOWER
from rules.attrition.zones import MAX_ZONES, Zone
from rules.forces import Modifier
from rules.house import Encounter, HouseRules
from rules.state import Decided, Returned, Withdrew
from rules.unattended import roll_on
from rules.values import RuleError
from tests.rules.forces import answered, opened, ruled, side

OURS = side("a", ("foot", 200, 1), modifiers=(Modifier("Hill", Fraction(30)),))
THEIRS = side("b", ("foot", 60, 1), ("horse", 4, 10))
TURN = {"d100-0": "50", "d20-0": "3", "d100-1": "20", "d20-1": "15"}
CAMP, FORD = Zone("camp", "Camp", ("ford",)), Zone("ford", "Ford", enemy_party=True)


def opening(**more):
    return opened("attrition", OURS, THEIRS, **more)


def test_a_turn_records_each_sides_total_and_loss():
    state = opening()
    [turn] = battle.answer(state, battle.ask(state).reply(TURN, None))
    assert (turn.totals, turn.losses, turn.left) == ((280, 120), (3, 25), (197, 75))


def test_the_second_side_keeps_its_losses_when_a_unit_withdraws():
    state = ruled(answered(opening(), TURN), Withdrew(1, ("b1",)))
    assert (state.start, state.left) == ((200, 70), (197, 45))
    assert ruled(state, Decided(0, "retreat")).tolls[1].lost == {"b0": 15, "b1": 1}


def test_a_unit_that_comes_back_brings_only_what_it_took_away():
    away = ruled(answered(opening(), TURN), Withdrew(1, ("b1",)))
    state = ruled(away, Returned(1, ("b1",)))
    assert (state.start, state.left) == ((200, 100), (197, 75))
    assert ruled(state, Decided(0, "retreat")).tolls[1].lost == {"b0": 15, "b1": 1}
    with pytest.raises(RuleError, match="Only a unit that withdrew"):
        ruled(state, Returned(1, ("b1",)))


def test_a_unit_that_withdraws_unhurt_takes_all_its_worth():
    state = ruled(opening(), Withdrew(1, ("b1",)))
    assert state.left == (200, 60)
    state = ruled(answered(state, TURN), Decided(0, "retreat"))
    assert state.tolls[1].lost == {"b0": 25, "b1": 0}


def test_those_who_are_not_captured_flee():
    toll = ruled(answered(opening(), TURN), Decided(1, "capture")).tolls[0]
    assert (toll.lost, toll.captured, toll.fled) == ({"a0": 3}, {"a0": 98}, {"a0": 99})


def test_huge_armies_need_a_scale_unless_they_fought_on_paper():
    def hosts(heads, **more):
        return opened("attrition", *(side(key, ("foot", heads, 1)) for key in "ab"), **more)

    assert hosts(MAX_MANPOWER).left == (MAX_MANPOWER, MAX_MANPOWER)
    assert hosts(61_500, paper=True).left == (61_500, 61_500)
    for heads, scale in ((61_500, 100), (61_502, 200)):
        with pytest.raises(RuleError, match=rf"larger scale, such as {scale}\."):
            hosts(heads, scale=2)


@pytest.mark.parametrize(("face", "topic"), [(1, "attrition"), (5, "attrition"), (6, "meeting")])
def test_only_the_enemy_party_brings_a_meeting(face, topic):
    assert battle.ask(answered(opening(party=0), {"encounter": face})).topic == topic


def test_an_undecided_meeting_lets_the_turn_go_on():
    state = answered(answered(opening(party=0), {"encounter": 6}), {"meeting": "undecided"})
    assert battle.ask(state).topic == "attrition"


@pytest.mark.parametrize(("kind", "topic"), [("event", "attrition"), ("quiet", "retreat")])
def test_rolling_on_stops_at_an_encounter_unless_it_is_quiet(kind, topic):
    state = opening(party=0, house=HouseRules(encounters=(Encounter("Rain", kind),)))
    for events in roll_on(state, Random(1)):
        state = battle.apply(state, events)
    assert battle.ask(state).topic == topic


def test_laying_the_field_again_neither_moves_the_party_nor_explores_for_it():
    state = ruled(opening(party=0, zones=(CAMP, FORD)), PartyMoved(FORD))
    state = ruled(state, FieldLaid((CAMP, FORD, Zone("wood", "Wood"))))
    assert (state.party_at, state.entered) == ("ford", {"camp", "ford"})
    assert opening(zones=(CAMP, FORD)).party_at == ""


def test_the_party_leaves_a_meeting_only_if_the_referee_overrules():
    state = ruled(opening(party=0, zones=(CAMP, FORD)), PartyMoved(FORD))
    with pytest.raises(RuleError, match="First say how the meeting"):
        ruled(state, PartyMoved(CAMP))
    assert ruled(state, PartyMoved(CAMP, overruled=True)).party_at == "camp"


@pytest.mark.parametrize("zone", [CAMP, Zone("moon", "The moon")])
def test_the_party_moves_to_another_zone_of_this_field(zone):
    with pytest.raises(RuleError, match="Choose another zone"):
        ruled(opening(party=0, zones=(CAMP, FORD)), PartyMoved(zone, overruled=True))


def test_a_field_has_few_enough_zones_with_real_neighbours():
    most = tuple(Zone(f"z{n}", "Field") for n in range(MAX_ZONES))
    assert opening(zones=most).zones == most
    for zones in ((*most, FORD), (FORD, FORD), (CAMP,)):
        with pytest.raises(RuleError, match="zone"):
            opening(zones=zones)
