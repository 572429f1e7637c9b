"""Which casualty dice a report shows, and to whom."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from tests import table
from tests.table import text_of

BEATEN, VICTORS = "9 on 6d4", "7 on 6d4"


def beaten(campaign, morale, players="a", **shown):
    """The attackers lose under the d4 method, and roll 9 to the defenders' 7."""
    typed = {"casualties": "d4", f"{players}_players": "on"}
    battle = table.begin(campaign, "200 levy", "200 levy", **typed)
    table.fight(battle, 10, 14)
    table.answer(battle, {"morale": morale})
    table.answer(battle, {"casualties-0": 9, "casualties-1": 7})
    battle.update(shared=True, **shown)
    return battle


def players_page(battle):
    token = battle.campaign.links.create().token
    return text_of(Client().get(reverse("player_battle", args=[token, battle.slug])))


def dice_in(text):
    return re.findall(r"\d+ on 6d4", text)


def test_the_referee_sees_each_sides_own_dice_after_a_rout(owner, campaign):
    text = text_of(owner.get(beaten(campaign, "fail").url("report")))
    assert "126 of 200" in text
    assert "The toll was 63%." in text
    assert "14 of 200" in text
    assert "The toll was 7%." in text
    assert dice_in(text)[-2:] == [BEATEN, VICTORS]
    assert text.count(BEATEN) == text.count(VICTORS)


def test_routed_players_get_no_dice_from_which_to_work_out_the_enemys(campaign):
    text = players_page(beaten(campaign, "fail"))
    assert "126 of 200" in text
    assert "The toll was 63%." in text
    assert dice_in(text) == []


@pytest.mark.parametrize(
    ("morale", "players", "revealed", "dice"),
    [
        ("pass", "a", False, [BEATEN]),
        ("fail", "b", False, [VICTORS]),
        ("fail", "a", True, [BEATEN, VICTORS]),
    ],
)
def test_players_see_the_dice_that_give_nothing_away(campaign, morale, players, revealed, dice):
    assert (
        dice_in(
            players_page(
                beaten(campaign, morale, players, enemy_figures="exact" if revealed else "close")
            )
        )
        == dice
    )


def test_a_rout_under_the_standard_method_shows_the_players_their_dice(campaign):
    battle = table.begin(campaign, "200 levy", "200 levy", a_players="on")
    table.fight(battle, 10, 14)
    table.answer(battle, {"morale": "fail"})
    table.answer(battle, {"casualties-0": 15, "casualties-1": 4})
    battle.update(shared=True)
    assert "15 on 1d6 + 2d10" in players_page(battle)
