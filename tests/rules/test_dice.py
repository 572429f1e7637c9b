from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import Dice, Throw
from rules.values import RuleError

ROUND = Throw("d20", (Dice(3, 20),), keep="highest")
LOSSES = Throw("losses", (Dice(2, 6), Dice(1, 10)))
SAVE = Throw("save", (Dice(1, 20),), verdicts=("pass", "fail"))


@pytest.mark.parametrize(
    ("throw", "typed", "result"),
    [
        (ROUND, "4 18 9", 18),
        (ROUND, " 4,18, 9, ", 18),
        (ROUND, "[4, 18, 9]", 18),
        (ROUND, "18", 18),
        (LOSSES, "6+6+10", 22),
        (LOSSES, "1 2 0", 13),
        (LOSSES, "3", 3),
        (Throw("d100", (Dice(1, 100),)), "00", 100),
    ],
)
def test_all_the_faces_or_just_the_result(throw, typed, result):
    roll = throw.read(typed)
    assert (roll.result, roll.typed) == (result, True)


@pytest.mark.parametrize(
    ("throw", "typed", "reason"),
    [
        (ROUND, "21", "from 1 to 20"),
        (ROUND, "4 18", "That is 2 dice, but the roll is 3d20"),
        (ROUND, "4 0 9", "A d20 cannot show 0"),
        (ROUND, "pass", "Type what came up"),
        (LOSSES, "2", "from 3 to 22"),
        (LOSSES, "9 1 1", "A d6 cannot show 9. Type the dice in order"),
        (SAVE, "-3", "or “pass”"),
    ],
)
def test_an_impossible_roll_is_refused_with_the_reason(throw, typed, reason):
    with pytest.raises(RuleError, match=reason):
        throw.read(typed)


def test_a_verdict_stands_for_dice():
    assert [SAVE.read(word).verdict for word in ("Pass", "f", "FAILED")] == ["pass", "fail", "fail"]


@settings(max_examples=600)
@given(st.text() | st.text("0123456789 ,;+-.٣²\0", max_size=12))
def test_anything_typed_is_a_possible_roll_or_a_refusal(typed):
    for throw, least, most in ((ROUND, 1, 20), (LOSSES, 3, 22)):
        with suppress(RuleError):
            assert least <= throw.read(typed).result <= most
