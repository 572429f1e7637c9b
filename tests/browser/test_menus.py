import pytest
from playwright.sync_api import expect

from tests import factories
from tests.browser.steps import press


@pytest.mark.parametrize("width", [390, 800, 1280])
def test_more_opens_on_the_screen_and_a_closed_panel_returns_to_it(desk, server, campaign, width):
    army = factories.army_of(campaign, {"Levy": 30}, name="The Long-Suffering Company of the Ford")
    desk.set_viewport_size({"width": width, "height": 800})
    desk.goto(server.url + army.get_absolute_url())
    more, offered = desk.locator("main .menu > summary"), desk.locator("main .menu > div")
    more.click()
    expect(offered).to_be_in_viewport(ratio=1)
    press(desk, "Copy the army")
    expect(desk.locator(".panel")).to_be_visible()
    expect(offered).to_be_hidden()
    press(desk, "Cancel")
    expect(more).to_be_focused()


def test_more_is_left_by_the_keyboard(desk, server, campaign):
    desk.goto(server.url + factories.army_of(campaign, {"Levy": 30}).get_absolute_url())
    more, offered = desk.locator("main .menu > summary"), desk.locator("main .menu > div")
    more.press("Enter")
    desk.keyboard.press("Tab")
    desk.keyboard.press("Escape")
    expect(offered).to_be_hidden()
    expect(more).to_be_focused()
    more.press("Enter")
    offered.locator("a, button").last.press("Tab")
    expect(offered).to_be_hidden()
