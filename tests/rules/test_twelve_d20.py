"""Morale, casualties and Dodge saves in 12d20, and the odds once a battle is under way."""

from random import Random

import pytest

from rules import battle
from rules.forces import Character
from rules.house import HouseRules
from rules.state import Decided, PercentSet
from rules.twelve_d20.odds import Scenes, forecast
from rules.values import RuleError
from tests.rules.forces import answered, opened, ruled, side

OSRIC = (Character("osric", "Osric", 12),)
USUAL_DEFEAT = {"victory": 0, "retreat": 21 / 36, "rout": 15 / 36, "slaughter": 0}


def opening(house=None, **ours):
    first, second = side("a", ("foot", 100, 1), **ours), side("b", ("foot", 100, 1))
    return opened("12d20", first, second, HouseRules(**house or {}))


def beaten(house=None, **ours):
    """The first side has to check morale."""
    return answered(opening(house, **ours), {"d20-0": 10, "d20-1": 14})


def routed(house=None, **ours):
    return answered(beaten(house, **ours), {"morale": "fail"})


def percents(state):
    return [toll.percent for toll in state.tolls]


@pytest.mark.parametrize(
    ("check", "roll", "ending"),
    [
        ("d20-under", 1, "retreat"),
        ("d20-under", 7, "retreat"),
        ("d20-under", 8, "rout"),
        ("2d6-over", 5, "retreat"),
        ("2d6-over", 4, "rout"),
    ],
)
def test_the_house_morale_checks(check, roll, ending):
    state = beaten({"morale": check}, morale_modifier=2)
    assert answered(state, {"morale": roll}).outcome.ending == ending


def test_a_d20_morale_check_stops_at_20():
    with pytest.raises(RuleError, match="A d20 cannot show 21"):
        answered(beaten({"morale": "d20-under"}), {"morale": 21})


@pytest.mark.parametrize(
    ("face", "fate"), [(12, "escaped"), (11, "captured"), (3, "captured"), (2, "dead")]
)
def test_a_dodge_save_rolled_over_keeps_the_margins(face, fate):
    state = routed({"dodge": "over"}, characters=OSRIC)
    state = answered(state, {"casualties-0": 9, "casualties-1": 3})
    assert answered(state, {"osric": face}).fates == {"osric": fate}


def test_a_d4_rout_multiplies_the_totals_and_keeps_each_sides_own_dice():
    state = answered(routed({"casualties": "d4"}), {"casualties-0": 9, "casualties-1": 7})
    assert percents(state) == [63, 7]
    assert [{key: roll.result for key, roll in toll.rolls.items()} for toll in state.tolls] == [
        {"casualties-0": 9},
        {"casualties-1": 7},
    ]
    assert percents(ruled(state, PercentSet(1, 3))) == [27, 3]


@pytest.mark.parametrize(("face", "lost"), [(2, 100), (3, 50), (4, 50), (5, 0)])
def test_a_beaten_detachment_is_wiped_out_reduced_or_spared(face, lost):
    state = answered(routed({"casualties": "detachment"}), {"a0": face, "b0": 3})
    assert [toll.lost for toll in state.tolls] == [{"a0": lost}, {"b0": 0}]


def test_only_a_slaughter_can_be_to_the_last():
    state, typed = answered(opening(), {"d20-0": 1, "d20-1": 20}), {"casualties-1": 2}
    assert percents(answered(state, typed | {"casualties-0": "none"})) == [100, 2]
    with pytest.raises(RuleError, match="whole numbers"):
        answered(routed(), typed | {"casualties-0": "none"})


def test_a_retreat_before_any_round_costs_only_the_retreating_side():
    state = ruled(opening(), Decided(1, "retreat"))
    assert percents(answered(state, {"casualties-0": 10})) == [10, 0]
    assert percents(ruled(opening({"casualties": "flat"}), Decided(1, "retreat"))) == [30, 0]


def test_one_sides_set_percentage_leaves_the_other_to_roll():
    state = ruled(routed(), PercentSet(0, 40))
    assert percents(answered(state, {"casualties-1": 5})) == [40, 5]


@pytest.mark.parametrize("key", ["casualties-0", "osric"])
def test_a_corrected_roll_is_a_ruling(key):
    state = answered(routed(characters=OSRIC), {"casualties-0": 9, "casualties-1": 3})
    assert battle.correct(answered(state, {"osric": 3}), key, "15", Random(1))[0].is_ruling


def test_the_odds_of_a_beaten_side_are_those_of_its_morale_check():
    odds = forecast(beaten(), None)
    assert odds.outcomes[0] == pytest.approx(USUAL_DEFEAT)
    assert odds.mean_rounds == pytest.approx(1)
    assert [lost.mean for lost in odds.percent_lost] == pytest.approx([3.5 + 5.5 * 51 / 36, 3.5])


def test_a_scene_that_must_be_lost_has_the_odds_of_a_defeat():
    tied = answered(opening(players=True), {"d20-0": 10, "d20-1": 10})
    odds = forecast(tied, Scenes(0, 0.0, "lost"))
    assert odds.outcomes[0] == pytest.approx(USUAL_DEFEAT)


def test_the_range_of_losses_is_that_of_the_dice():
    flat = forecast(beaten({"casualties": "flat"}), None).percent_lost
    assert [(lost.low, lost.high) for lost in flat] == [(30, 30), (12, 12)]
    trapped = forecast(beaten(way_out="none"), None).percent_lost
    assert [(lost.low, lost.high) for lost in trapped] == [(90, 98), (1, 6)]


def test_the_range_of_losses_by_detachment_runs_from_none_to_all():
    lost = forecast(beaten({"casualties": "detachment"}), None).percent_lost[0]
    assert (lost.low, lost.mean, lost.high) == pytest.approx((0, 50, 100))
    lost = forecast(beaten({"casualties": "detachment"}, way_out="none"), None).percent_lost[0]
    assert lost.mean == pytest.approx(94.5)
