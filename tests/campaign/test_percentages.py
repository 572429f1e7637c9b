"""Percentages in the grid and in the aftermath."""

import pytest
from django.core.exceptions import ValidationError

from campaign.forms.grid import count
from tests import factories, table
from tests.campaign.time.war import numbers
from tests.table import submit, text_of


@pytest.mark.parametrize(
    ("typed", "heads"),
    [("-5%", 47), ("−5 %", 47), ("+10%", 55), ("10%", 5), ("2.5%", 1), ("200-10%", 180), ("0%", 0)],
)
def test_a_percentage_of_fifty(typed, heads):
    assert count(typed, 50) == heads


@pytest.mark.parametrize(
    ("typed", "present"), [("%", 50), ("x%", 50), ("-101%", 100), ("1e+99%", 50), ("10%", 0)]
)
def test_a_percentage_that_is_refused(typed, present):
    with pytest.raises(ValidationError):
        count(typed, present)


def test_the_grid_takes_one(owner, campaign):
    army = factories.army_of(campaign, {"Levy": 200})
    table.in_grid(owner, army.units.get(), heads="-5%")
    assert table.heads(army) == [190]


@pytest.mark.parametrize("lost", ["10%", "-10%"])
def test_the_aftermath_takes_them(owner, campaign, lost):
    army, foe = (factories.army_of(campaign, {"Levy": 200}) for _ in range(2))
    battle = table.begin(campaign, army, foe)
    table.fight(battle, 1, 20)
    table.resolve(battle)
    key = table.Record(battle).state.sides[0].units[0].key
    refused = submit(owner, battle.url("aftermath"), {f"lost-{key}": "120%"})
    assert "Only 200 fought" in text_of(refused)
    typed = {f"lost-{key}": lost, f"wounded-{key}": "25%", f"captured-{key}": "5%"}
    submit(owner, battle.url("aftermath"), typed)
    assert numbers(army) == [(170, 5)]
