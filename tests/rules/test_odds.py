from fractions import Fraction
from random import Random
from statistics import fmean, stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import battle
from rules.attrition import odds as attrition
from rules.attrition.turns import over_half
from rules.forces import Modifier
from rules.house import HouseRules
from rules.twelve_d20 import odds as twelve_d20
from rules.twelve_d20.strength import dice_ratio, heads_to_shift
from rules.values import RuleError
from tests.rules import by_icepool
from tests.rules.forces import answered, opened, side

BATTLES = 3000


def within_sampling_error(expected, samples):
    error = stdev(samples) / len(samples) ** 0.5
    return abs(fmean(samples) - expected) <= 4 * error + 2 / len(samples)


@pytest.mark.parametrize("weaker", range(1, 7))
def test_12d20_agrees_with_icepool(weaker):
    sides = side("a", ("foot", 60, 1), morale=5), side("b", ("foot", 10 * weaker, 1), morale=9)
    ours, theirs = (
        twelve_d20.forecast(opened("12d20", *sides)),
        by_icepool.forecast((6, weaker), (5, 9)),
    )
    assert list(ours.outcomes) == [pytest.approx(each, abs=1e-7) for each in theirs["outcomes"]]
    assert ours.mean_rounds == pytest.approx(theirs["rounds"], abs=1e-6)
    for lost, expected in zip(ours.percent_lost, theirs["lost"], strict=True):
        assert (lost.mean, lost.low, lost.high) == pytest.approx(expected, abs=1e-6)


def played_out(state, chance, scenes):
    while question := battle.ask(state):
        scene = "success" if chance.random() < scenes.success else scenes.failure
        state = battle.apply(state, battle.answer(state, question.reply({"scene": scene}, chance)))
    return state


def percent_lost(state, index):
    toll = state.tolls[index]
    heads = sum(unit.heads for unit in state.sides[index].units)
    return 100 * sum(toll.lost.values()) / heads if toll.percent is None else toll.percent


@pytest.mark.parametrize(
    ("house", "failure", "way_out", "first_round"),
    [
        (HouseRules("standard"), "lost", "chokepoint", None),
        (HouseRules("standard"), "one less", "none", (12, 12)),
        (HouseRules("d4", "d20-under"), "one less", "open", None),
        (HouseRules("flat", "2d6-over"), "no effect", "open", (12, 13)),
        (HouseRules("margin"), "lost", "open", None),
        (HouseRules("detachment"), "one less", "open", None),
    ],
)
def test_12d20_battles_land_on_the_odds(house, failure, way_out, first_round):
    ours = side("a", ("foot", 35, 6), ("bows", 12, 6), players=True, way_out=way_out)
    start = opened("12d20", ours, side("b", ("foot", 61, 6), ("horse", 5, 12)), house)
    if first_round:
        start = answered(start, {"d20-0": first_round[0], "d20-1": first_round[1]})
    scenes, chance = twelve_d20.Scenes(0, 0.4, failure), Random(7)
    forecast = twelve_d20.forecast(start, scenes)
    ends = [played_out(start, chance, scenes) for _ in range(BATTLES)]

    assert within_sampling_error(forecast.mean_rounds, [end.rounds for end in ends])
    for index in (0, 1):
        lots, lost = [end.lost_by(index) or "victory" for end in ends], forecast.percent_lost[index]
        for lot, likelihood in forecast.outcomes[index].items():
            assert within_sampling_error(likelihood, [each == lot for each in lots]), lot
        percents = [percent_lost(end, index) for end in ends]
        assert within_sampling_error(lost.mean, percents)
        assert fmean(p < lost.low - 1e-6 for p in percents) < 0.125
        assert fmean(p <= lost.low + 1e-6 for p in percents) > 0.075
        assert fmean(p > lost.high + 1e-6 for p in percents) < 0.125


@pytest.mark.parametrize("turns_fought", [0, 1])
def test_attrition_battles_land_on_the_odds(turns_fought):
    theirs = side("b", ("foot", 95, 1), modifiers=(Modifier("Terrain", Fraction(30)),))
    start, chance, ends = opened("attrition", side("a", ("foot", 120, 1)), theirs), Random(7), []
    if turns_fought:
        start = answered(start, {"d100-0": 9, "d20-0": 4, "d100-1": 70, "d20-1": 11})
    for _ in range(BATTLES):
        state = start
        while not any(broken := tuple(map(over_half, state.start, state.left))):
            state = battle.apply(state, battle.answer(state, battle.ask(state).reply({}, chance)))
        ends.append((broken, state))
    forecast = attrition.forecast(start)

    chances = {(False, True): forecast.victory[0], (True, False): forecast.victory[1]}
    for broken, likelihood in (chances | {(True, True): forecast.both_break}).items():
        assert within_sampling_error(likelihood, [each == broken for each, _ in ends])
    assert within_sampling_error(forecast.mean_turns, [end.turns for _, end in ends])
    for index, lost in enumerate(forecast.manpower_lost):
        assert within_sampling_error(lost.mean, [e.start[index] - e.left[index] for _, e in ends])


def test_attrition_odds_stop_at_2000_a_side():
    def against(heads):
        return opened("attrition", side("a", ("foot", heads, 1)), side("b", ("foot", 50, 1)))

    assert attrition.forecast(against(2000)).victory[0] == pytest.approx(1)
    with pytest.raises(RuleError, match="Choose a larger scale, such as 2"):
        attrition.forecast(against(2001))


@given(st.integers(1, 3000), st.integers(1, 3000), st.integers(1, 12))
def test_the_heads_said_to_shift_the_ratio_are_the_fewest_that_do(own, enemy, each):
    def ratio_with(heads):
        return dice_ratio((Fraction(own + heads * each), Fraction(enemy)))

    heads = heads_to_shift((Fraction(own), Fraction(enemy)), 0, Fraction(each))
    if heads is None:
        assert ratio_with(0) == (6, 1)
    else:
        assert ratio_with(heads - 1) == ratio_with(0) != ratio_with(heads)
