"""The home page's table of armies, and their commanders."""

import pytest
from django.urls import reverse

from campaign.models import Character
from tests import factories, table
from tests.campaign.time.war import edit, home, host, send, set_wage
from tests.table import parsed, submit, text_of


def headings(client, address):
    cells = parsed(client.get(address)).iterfind(".//thead//th")
    return ["".join(cell.itertext()).strip() for cell in cells]


def test_columns_appear_only_as_they_are_used(owner, campaign):
    army, page = host(campaign, "Red"), campaign.get_absolute_url()
    assert headings(owner, page) == ["Army", "Fit", "Value"]
    edit(owner, "commanders", army, commander="Osric")
    send(army, "Ash")
    factories.correct(army.units.get(), 90, 10)
    set_wage(campaign, 1)
    assert headings(owner, page) == [
        *("Army", "Commander", "Where", "Fit", "Wounded", "Value", "Wages, gp a month")
    ]
    assert "Let time pass" not in home(owner, campaign)


def test_a_campaign_that_keeps_none_of_it_is_not_asked_about_it(owner, campaign):
    army = host(campaign, "Red")
    battle = table.begin(campaign, army, host(campaign, "Blue"))
    table.resolve(battle)
    pages = [reverse(n, args=[campaign.pk]) for n in ("home", "armies", "domains", "history")]
    pages += [army.get_absolute_url(), army.domain.get_absolute_url(), battle.url("aftermath")]
    for page in pages:
        text = text_of(owner.get(page))
        unused = ("Wages", "Purse", "Day 1", "Ends up at", "Plunder", "wounds take", "None")
        assert [word for word in unused if word in text] == [], page


def test_a_typed_commander_becomes_a_character_once(owner, dated, red, blue):
    edit(owner, "commanders", red, commander="Osric")
    asked = edit(owner, "armies", blue, commander="osric")
    table.confirm(owner, asked.request["PATH_INFO"], asked)
    osric = Character.objects.get()
    for army in (red, blue):
        army.refresh_from_db()
    assert (osric.army, red.commander, blue.commander) == (blue, None, osric)


@pytest.mark.parametrize(("fate", "status"), [("captured", "captive"), ("dead", "dead")])
def test_a_lost_commander_shows_and_asks_for_a_successor(owner, dated, red, blue, fate, status):
    edit(owner, "commanders", red, commander="Osric")
    osric = Character.objects.get()
    battle = table.begin(dated, red, blue)
    table.fight(battle, 1, 20)
    table.resolve(battle)
    key = table.Record(battle).state.sides[0].characters[0].key
    submit(owner, battle.url("aftermath"), {f"fate-{key}": fate})
    assert f"Osric ({status}) Name a successor" in home(owner, dated)
    assert f"Osric ({status})" in text_of(owner.get(red.get_absolute_url()))
    edit(owner, "commanders", red, commander="Edith")
    assert "successor" not in home(owner, dated)
    osric.refresh_from_db()
    assert (osric.status, red.characters.count()) == (status, 2)
