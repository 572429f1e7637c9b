"""How many actions the usual jobs take from the home page, as the browser itself counts them."""

import pytest
from playwright.sync_api import expect

from battles.models import Battle
from campaign.models import Campaign
from tests import factories, table
from tests.browser.steps import press, shown

# Every press of the pointer, and every key but those that type a letter or a figure in a box.
COUNT = """
const count = () => (sessionStorage.actions = Number(sessionStorage.actions ?? 0) + 1);
addEventListener("pointerdown", count, true);
addEventListener("keydown", ({ key, target }) => {
  if (key.length > 1 || !target.matches("textarea, [type=text]")) count();
}, true);
"""


@pytest.fixture
def home(desk, server, campaign):
    desk.add_init_script(COUNT)
    desk.goto(server.url + campaign.get_absolute_url())
    return desk


def actions(page):
    return int(page.evaluate("sessionStorage.actions"))


def finish(page):
    press(page, "Start and play to the end")
    expect(page.locator(".as-it-stands")).to_contain_text("Loses")
    press(page, "Post the losses")
    shown(page).to_contain_text("The losses are posted.")
    battle = Battle.objects.get()
    assert page.url.endswith(battle.url("report"))
    return battle


@pytest.mark.parametrize("sharing", ["private", "posted"])
def test_a_skirmish_takes_five_and_sharing_it_by_default_no_more(home, sharing):
    Campaign.objects.update(sharing=sharing)
    press(home, "New battle")
    for nth, troops in enumerate(("34 medium infantry and 12 archers", "50 levy")):
        home.get_by_label("A typed list").nth(nth).click()
        home.keyboard.type(troops)
    assert finish(home).shared == (sharing == "posted")
    assert actions(home) == 5


def test_a_battle_between_kept_armies_takes_five(home, campaign):
    armies = [factories.army_of(campaign, {"Levy": 200}, name=name) for name in ("Reds", "Blues")]
    for army in armies:
        factories.Character(army=army, dodge=7)
    press(home, "New battle")
    home.get_by_label("Reds").first.click()
    home.get_by_label("Blues").last.click()
    finish(home)
    assert actions(home) == 5
    assert sum(sum(table.heads(army)) for army in armies) < 400


def test_sharing_a_battle_from_its_page_takes_one(home, server, campaign):
    battle = table.begin(campaign, "30 levy", "30 levy")
    home.goto(server.url + battle.get_absolute_url())
    press(home, "Shared live")
    expect(home.locator("#switch-live")).to_have_attribute("aria-pressed", "true")
    assert (Battle.objects.get().shared, actions(home)) == (True, 1)
