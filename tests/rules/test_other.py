"""Other rules: formulas, a round's parts, and losses that add up."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import battle
from rules.dice import notation
from rules.other.events import strength
from rules.other.formulas import read_formula
from rules.state import Decided, Returned, Withdrew
from rules.unattended import resolve, roll_on
from rules.values import SIDES, RuleError
from tests.rules.forces import opened, ruled, side


@pytest.fixture
def state():
    host = side("a", ("Pikes", 120, "1/20"), ("Bows", 60, "1/15"))
    return opened("other", host, side("b", ("Orcs", 200, 1), ("Orcs", 100, 1)), measure="BR")


def played(state, typed, made=None):
    reply = battle.ask(state).reply({k: str(v) for k, v in typed.items()}, Random(1), made or {})
    return battle.apply(state, battle.answer(state, reply))


@pytest.mark.parametrize(
    ("formula", "written", "faces", "result"),
    [
        ("2d6+3", "2d6 + 3", "4 5", 12),
        ("D%", "1d100", "00", 100),
        ("1d100 + 20", "1d100 + 20", "47", 67),
        ("1d100 + 20", "1d100 + 20", "= 67", 67),
        ("1d4-3", "1d4 − 3", "1", -2),
        ("2d4-3", "2d4 − 3", "-1", -1),
        ("1d8+1d6+2-1", "1d8 + 1d6 + 1", "8, 6", 15),
        ("3d6kh2", "3d6kh2", "1 6 4", 10),
        ("3d6kh2", "3d6kh2", "11", 11),
        ("2d20kl", "2d20kl1", "17 3", 3),
        ("4d20 counting 16 or more", "4d20 counting 16 or more", "16 15 20 1", 2),
        ("24d20>=16", "24d20 counting 16 or more", "7", 7),
        ("24d20 16+", "24d20 counting 16 or more", "0 hits", 0),
        ("24d20 > 15", "24d20 counting 16 or more", "24", 24),
        ("3d6, hits on 5+", "3d6 counting 5 or more", "5 6 4", 2),
        ("3d6 ≤ 2", "3d6 counting 2 or less", "1 2 3", 2),
        ("1d6<3", "1d6 counting 2 or less", "1 hit", 1),
    ],
)
def test_a_formula_reads_faces_or_a_result(formula, written, faces, result):
    throw = read_formula(formula, "dice")
    assert (notation(throw.dice, throw.scoring), throw.read(faces).result) == (written, result)
    assert read_formula(written, "dice") == throw
    least, most = throw.scoring.span([d.sides for d in throw.dice for _ in range(d.count)])
    assert all(least <= throw.roll(Random(seed)).result <= most for seed in range(50))


@pytest.mark.parametrize(
    "formula",
    [
        *("7", "2d", "2d6 3", "2d6+", "0d6", "501d6", "300d6+300d8", "1d1", "1d101", "1d6-1d4"),
        *("3d6kh4", "3d6kh0", "2d6kh1+1d4", "3d6>=7", "3d6<1", "3d6+1>=5", "1d6+100001", "2d6*2"),
        *("2d6!", "9" * 81, "٢d٦", "3d6>=0"),
    ],
)
def test_any_other_formula_is_refused(formula):
    with pytest.raises(RuleError):
        read_formula(formula, "dice")


@given(st.text("0123456789dkhl%+-<>= ,on", max_size=14))
def test_whatever_is_read_as_a_formula_can_be_rolled(formula):
    with suppress(RuleError):
        assert read_formula(formula, "dice").roll(Random(1)).faces


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ({"formula-0": "2d6+3", "dice-0": "16"}, "dice-0"),
        ({"formula-0": "2d6", "dice-0": "1 7"}, "dice-0"),
        ({"formula-0": "24d20>=16", "dice-0": "25"}, "dice-0"),
        ({"formula-1": "lots"}, "formula-1"),
        ({"dice-1": "high"}, "dice-1"),
        ({"percent-0": 101}, "percent-0"),
        ({"heads-0": "-1"}, "heads-0"),
        ({"heads-0": 121, "whole-a1": "on"}, "heads-0"),
        ({"heads-0": 1, "percent-0": 1}, "heads-0"),
        ({"do": "roll"}, "formula-0"),
        ({"do": "ask"}, "formula-0"),
        ({"do": "end"}, "victor"),
        ({"do": "end", "victor": "none", "ending": "rout"}, None),
        ({"do": "end", "victor": "0", "ending": "draw"}, None),
        ({"do": "end", "victor": "0", "ending": "slaughter"}, "ending"),
    ],
)
def test_a_mistake_names_its_box(state, typed, key):
    with pytest.raises(RuleError) as refusal:
        played(state, typed)
    assert refusal.value.key == key


def test_the_dice_come_first_and_the_losses_follow_in_the_same_round(state):
    formulas = {"formula-0": "10d20>=16", "formula-1": "2d6"}
    state = played(state, formulas)
    assert (state.next_round, [len(roll.faces) for roll in state.rolls]) == (1, [10, 2])
    (event,) = battle.answer(state, battle.ask(state).reply(formulas | {"heads-1": "9"}, None))
    state = battle.apply(state, [event])
    assert (event.rolls, state.next_round) == ((None, None), 2)
    assert (state.lost, state.formulas) == ({"b0": 6, "b1": 3}, ("10d20>=16", "2d6"))


def test_a_percentage_is_of_those_still_standing_after_whole_units(state):
    state = played(state, {"percent-1": "50%"})
    state = played(state, {"percent-1": 50, "whole-a1": "on", "percent-0": 10})
    assert [[unit.heads for unit in state.standing(s)] for s in SIDES] == [[108], [50, 25]]
    assert float(strength(state.standing(0))) == 5.4


def test_a_players_roll_stands_unless_the_formula_changes(state):
    state = played(state, {"formula-0": "2d6+3", "do": "ask"})
    (throw,) = battle.ask(state).throws
    made = {throw.key: throw.read("6 6")}
    assert played(state, {"formula-0": "2d6 + 3"}, made).rolls[0] == made[throw.key]
    assert not played(state, {"formula-0": "2d6+4"}, made).rolls[0].typed


@pytest.mark.parametrize(
    ("typed", "ending", "lost", "captured"),
    [
        ({"victor": 0}, "defeat", 30, 0),
        ({"victor": "none"}, "draw", 30, 0),
        ({"victor": 0, "ending": "surrender"}, "surrender", 30, 270),
        ({"victor": 0, "ending": "destroyed"}, "destroyed", 300, 0),
    ],
)
def test_the_ending_takes_the_last_losses_and_rolls_nothing(state, typed, ending, lost, captured):
    given = typed | {"do": "end", "heads-1": 30, "formula-0": "2d6"}
    events = battle.answer(state, battle.ask(state).reply({k: str(given[k]) for k in given}, None))
    state = battle.apply(state, events)
    toll = state.tolls[1]
    assert (state.outcome.ending, battle.ask(state)) == (ending, None)
    assert (sum(toll.lost.values()), sum(toll.captured.values())) == (lost, captured)


def test_choosing_a_victor_is_enough_to_end_it(state):
    assert played(state, {"victor": 1, "formula-0": "2d6"}).outcome.victor == 1


def test_it_never_plays_itself(state):
    assert [*resolve(state, Random(1)), *roll_on(state, Random(1))] == []


@given(chance=st.randoms(use_true_random=True))
def test_heads_are_conserved(chance):
    def units():
        count = chance.randint(1, 6)
        return [(chance.choice("xyz"), chance.choice([1, 2, 7, 90]), 1) for _ in range(count)]

    state = opened("other", side("a", *units()), side("b", *units()))
    for _ in range(chance.randint(0, 12)):
        index = chance.choice(SIDES)
        standing = {unit.key: unit.heads for unit in state.standing(index)}
        whole = [key for key in standing if chance.random() < 0.1]
        rest = sum(heads for key, heads in standing.items() if key not in whole)
        heads, percent = chance.randint(0, rest), chance.choice([0, 0, 1, 33, 100])
        typed = {f"percent-{index}": percent} if percent else {f"heads-{index}": heads}
        state = played(state, typed | {f"whole-{key}": "on" for key in whole})
        fell = rest - sum(unit.heads for unit in state.standing(index))
        assert abs(fell - rest * percent / 100) <= 1.5 if percent else fell == heads
        unit = chance.choice(state.sides[index].units)
        with suppress(RuleError):  # the last cannot withdraw
            state = ruled(state, (Returned if unit.withdrawn else Withdrew)(index, (unit.key,)))
    lost, left = state.lost, {u.key: u.heads for s in SIDES for u in state.standing(s)}
    state = ruled(state, Decided(0, "retreat"))
    for own, toll in zip(state.sides, state.tolls, strict=True):
        assert all(toll.lost[u.key] == lost.get(u.key, 0) <= u.heads for u in own.units)
        assert all(toll.lost[u.key] + left.get(u.key, 0) == u.heads for u in own.fighting)
