from collections import Counter
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.attrition.falling import next_to_fall
from rules.forces import Unit, even_losses
from rules.state import Decided, Joined, Withdrew
from tests.rules.forces import answered, opened, ruled, side

WORTHS = st.sampled_from([Fraction(1), Fraction(10), Fraction(20), Fraction(1, 4), Fraction(3, 2)])


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 10**6)), min_size=1),
    st.integers(0, 100),
)
def test_a_percentage_never_exceeds_a_unit_and_ignores_how_a_type_is_split(squads, percent):
    units = side("u", *((kind, heads, 1) for kind, heads in squads)).units
    losses, heads, lost = even_losses(units, percent), Counter(), Counter()
    for unit in units:
        assert 0 <= losses[unit.key] <= unit.heads
        heads[unit.type] += unit.heads
        lost[unit.type] += losses[unit.key]
    assert lost == Counter({kind: (n * percent + 50) // 100 for kind, n in heads.items()})


def head_by_head(units, fallen, budget):
    lost = {unit.key: fallen.get(unit.key, 0) for unit in units}
    while standing := [unit for unit in units if lost[unit.key] < unit.heads]:
        unit = min(standing, key=lambda u: (Fraction(lost[u.key] + 1, u.heads), u.value))
        if unit.value > budget:
            break
        budget -= unit.value
        lost[unit.key] += 1
    return {key: heads - fallen.get(key, 0) for key, heads in lost.items()}


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.integers(1, 40), WORTHS, st.integers(0, 5)), min_size=1, max_size=5),
    st.integers(0, 300),
)
def test_heads_fall_as_they_would_one_at_a_time(types, budget):
    units = side("u", *((f"type {n}", t[0], t[1]) for n, t in enumerate(types))).units
    fallen = {unit.key: min(unit.heads, t[2]) for unit, t in zip(units, types, strict=True)}
    assert next_to_fall(units, fallen, Fraction(budget)) == head_by_head(units, fallen, budget)


def test_a_million_heads_fall_in_proportion():
    units = side("u", ("foot", 10**6, 1), ("dragon", 1, 20)).units
    assert next_to_fall(units, {}, Fraction(500_000)) == {"u0": 500_000, "u1": 0}


def after_one_turn():
    ours, theirs = side("a", ("foot", 60, 1), ("horse", 4, 10)), side("b", ("foot", 100, 1))
    dice = {"d100-0": 1, "d20-0": 15, "d100-1": 90, "d20-1": 1}
    return answered(opened("attrition", ours, theirs), dice)


def test_reinforcements_add_to_the_start_and_the_fallen_stay_fallen():
    state = ruled(after_one_turn(), Joined(0, (Unit("new", "foot", 50, Fraction(1)),)))
    assert (state.start[0], state.left[0]) == (150, 125)
    assert ruled(state, Decided(1, "retreat")).tolls[0].lost == {"a0": 15, "a1": 1, "new": 0}


def test_a_withdrawn_unit_takes_its_remaining_worth_away():
    state = ruled(after_one_turn(), Withdrew(0, ("a1",)))
    assert (state.start[0], state.left[0]) == (70, 45)
    assert ruled(state, Decided(1, "retreat")).tolls[0].lost == {"a0": 15, "a1": 1}
