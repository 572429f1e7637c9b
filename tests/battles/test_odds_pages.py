import pytest

from tests import table
from tests.table import HTMX, text_of


def odds(client, **typed):
    """With no database, since the page stores nothing and needs no campaign."""
    query = {key.replace("_troops", "-troops"): value for key, value in typed.items()}
    return text_of(client.get("/odds/", query))


def test_two_values_are_enough(client):
    text = odds(client, a_troops="276", b_troops="513")
    assert "3 : 6" in text
    assert "Victory 24%" in text
    for part in ("By detachment", "Ten sample rounds", "6 : 1 The stronger side leads"):
        assert part in text


def test_attrition_says_who_breaks_first(client):
    text = odds(client, system="attrition", a_troops="46 levy", b_troops="52 levy")
    for part in ("Breaks first 45%", "Breaks first 26%", "Both at once 29%"):
        assert part in text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"system": "attrition", "a_troops": "2001", "b_troops": "5"}, "Choose a larger scale"),
        ({"a_troops": "1 levy\n" * 31, "b_troops": "5"}, "at most 30 units"),
        ({"a_troops": "500 units of 5 levy", "b_troops": "5"}, "at most 30 units"),
        ({"a_troops": "5", "b_troops": "5", "scene_success": "101"}, "from 0 to 100"),
    ],
)
def test_too_much_is_refused(client, typed, message):
    assert message in odds(client, **typed)


def test_the_odds_follow_the_battle(owner, campaign):
    battle = table.begin(campaign, "60 levy", "60 levy")
    assert "Victory 50%" in text_of(owner.get(battle.url("odds_now"), headers=HTMX))
    table.fight(battle, 15, 11)
    assert "Victory 100%" in text_of(owner.get(battle.url("odds_now"), headers=HTMX))
