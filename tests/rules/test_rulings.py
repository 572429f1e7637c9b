"""What the referee may rule, what it costs, and the limits on a side."""

from fractions import Fraction

import pytest

from rules import battle
from rules.forces import Character, Unit
from rules.state import Decided, Joined, Noted, PercentSet
from rules.values import MAX_HEADS, MAX_UNITS, RuleError, share_out
from tests.rules.forces import answered, opened, ruled, side

SYSTEMS = pytest.mark.parametrize("system", ["12d20", "attrition"])
OURS = side("a", ("foot", 100, 1), characters=(Character("osric", "Osric", 7),))
THEIRS = side("b", ("foot", 100, 1), characters=(Character("ulf", "Ulf", 7),))


@SYSTEMS
def test_a_side_may_reach_each_limit(system):
    for units in ([("foot", MAX_HEADS, 1)], [("foot", 1, 1)] * MAX_UNITS, [("foot", 1, 1)]):
        assert battle.ask(opened(system, side("a", *units), THEIRS))


@SYSTEMS
@pytest.mark.parametrize(
    ("units", "message"),
    [
        ([("foot", MAX_HEADS + 1, 1)], "from 1 to 1,000,000 heads"),
        ([("foot", 5, 1), ("horse", 0, 1)], "from 1 to 1,000,000 heads"),
        ([("foot", 1, 1)] * (MAX_UNITS + 1), "at most 500 units"),
        ([("carts", 5, 0)], "worth nothing"),
    ],
)
def test_a_side_beyond_a_limit_is_refused(system, units, message):
    with pytest.raises(RuleError, match=message):
        opened(system, side("a", *units), THEIRS)


@SYSTEMS
def test_a_percentage_is_set_from_0_to_100(system):
    state = ruled(opened(system, OURS, THEIRS), Decided(None, "called off"))
    for percent in (100, 0):
        assert ruled(state, PercentSet(0, percent)).tolls[0].lost == {"a0": percent}
    for percent in (101, -1):
        with pytest.raises(RuleError, match="from 0 to 100"):
            ruled(state, PercentSet(0, percent))


@SYSTEMS
def test_everyone_left_after_a_surrender_is_a_captive(system):
    state = ruled(ruled(opened(system, OURS, THEIRS), Decided(1, "surrender")), PercentSet(0, 30))
    assert [(toll.lost, toll.captured) for toll in state.tolls] == [
        ({"a0": 30}, {"a0": 70}),
        ({"b0": 0}, {}),
    ]
    assert state.fate(0, OURS.characters[0]) == "captured"
    assert state.fate(1, THEIRS.characters[0]) == "unharmed"


@pytest.mark.parametrize(
    ("victor", "ending", "lost"),
    [(0, "destroyed", [0, 100]), (1, "destroyed", [100, 0]), (1, "retreat", [0, 0])],
)
def test_a_paper_battle_costs_nothing_unless_a_side_is_destroyed(victor, ending, lost):
    state = opened("attrition", OURS, THEIRS, paper=True)
    state = answered(state, {"victor": victor, "ending": ending})
    assert (state.outcome.victor, state.outcome.is_ruling) == (victor, False)
    assert [sum(toll.lost.values()) for toll in state.tolls] == lost


def test_only_what_the_referee_does_unasked_is_a_ruling():
    state = opened("12d20", OURS, THEIRS)
    assert battle.rule(state, Noted())[0].is_ruling
    assert ruled(state, Decided(0, "rout")).outcome.is_ruling
    assert not answered(state, {"d20-0": 9, "d20-1": 10}).last.is_ruling


def test_a_player_character_who_joins_brings_scenes_with_them():
    hero = Character("hero", "Hero", 9, player=True)
    arrival = Joined(1, (Unit("new", "foot", 1, Fraction(1)),), characters=(hero,))
    state = ruled(opened("12d20", OURS, THEIRS), arrival)
    question = battle.ask(answered(state, {"d20-0": 9, "d20-1": 9}))
    assert (question.topic, question.side) == ("scene", 1)


def test_a_remainder_goes_to_the_largest_fraction_and_then_to_the_first():
    assert share_out(3, [5, 2, 3]) == [1, 1, 1]
    assert share_out(7, [5, 3, 1]) == [4, 2, 1]
    assert share_out(1, [4, 4]) == [1, 0]
