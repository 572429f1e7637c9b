"""Changes that wait in the aftermath are neither ignored nor lost by the battle page."""

import pytest
from playwright.sync_api import expect

from tests import table
from tests.battles.test_aftermath import box, decided
from tests.browser.steps import one_step, press, shown
from tests.campaign.time import war


@pytest.fixture
def red(campaign):
    return war.host(campaign, "Red")


@pytest.fixture
def battle(desk, server, campaign, red):
    battle = decided(red, war.host(campaign, "Blue"))
    desk.goto(server.url + battle.get_absolute_url())
    post_button(desk).to_be_visible()
    return battle


def post_button(page):
    return expect(page.get_by_role("button", name="Post the losses"))


def sent_to_the_aftermath(page):
    expect(page.get_by_text("You have changes waiting")).to_be_visible()
    post_button(page).to_have_count(0)


def test_the_tab_comes_and_goes_with_the_steps(desk, battle):
    tab = desk.get_by_role("link", name="Aftermath", exact=True)
    while battle.status == "decided":
        expect(tab).to_be_visible()
        with one_step(desk):
            press(desk, "Undo")
        battle.refresh_from_db()
    expect(tab).to_have_count(0)
    with one_step(desk):
        press(desk, "Play to the end")
    expect(tab).to_be_visible()


@pytest.mark.parametrize("way", ["link", "back"])
def test_changes_in_this_tab_are_posted_from_the_aftermath(desk, red, battle, way):
    press(desk, "Go to the aftermath")
    desk.locator(f"[name={box(battle, 'lost')}]").fill("30")
    if way == "link":
        press(desk, "Table")
    else:
        desk.evaluate("history.back()")
    sent_to_the_aftermath(desk)
    press(desk, "Go to the aftermath")
    expect(desk.locator(f"[name={box(battle, 'lost')}]")).to_have_value("30")
    press(desk, "Post the losses")
    shown(desk).to_contain_text("The losses are posted.")
    assert table.heads(red) == [70]


def test_changes_in_another_tab_count_too(desk, server, battle):
    other = desk.context.new_page()
    other.goto(server.url + battle.url("aftermath"))
    other.locator(f"[name={box(battle, 'lost')}]").fill("30")
    sent_to_the_aftermath(desk)
    desk.reload()
    sent_to_the_aftermath(desk)
    other.locator(f"[name={box(battle, 'lost')}]").fill("24")
    desk.reload()
    post_button(desk).to_be_visible()
