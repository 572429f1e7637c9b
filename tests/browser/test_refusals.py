"""On a phone, a refusal is in view, with the focus on its box or else on its message."""

import pytest
from playwright.sync_api import expect

from tests import factories, table
from tests.browser.steps import press, send


@pytest.fixture
def phone(desk):
    desk.set_viewport_size({"width": 390, "height": 640})
    return desk


@pytest.fixture
def army(campaign):
    army = factories.Army(campaign=campaign)
    for n in range(1, 10):
        factories.unit_of(army, 10 * n, name=f"Company {n}")
    return army


def refused(page, words, box=None):
    """Nothing may lie over it either, as a bar that sticks to the screen can."""
    message = page.get_by_text(words).first
    expect(box or message).to_be_focused()
    for each in (message, box or message):
        expect(each).to_be_in_viewport(ratio=0.99)
        assert each.evaluate(
            """(each) => {
              const { x, y, width, height } = each.getBoundingClientRect();
              return each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }"""
        )


def test_in_the_aftermath(phone, server, campaign, army):
    battle = table.begin(campaign, army, "400 footmen")
    table.resolve(battle)
    phone.goto(server.url + battle.url("aftermath"))
    box = phone.get_by_label("Company 5: fled")
    box.fill("lots")
    send(phone, "Post the losses")
    refused(phone, "Type a whole number", box)


def test_a_stale_answer(phone, server, campaign, army):
    battle = table.begin(campaign, army, "400 footmen")
    phone.goto(server.url + battle.get_absolute_url())
    table.answer(battle)
    phone.mouse.wheel(0, 400)
    send(phone, "Play to the end")
    refused(phone, "The battle had moved on")


def test_bad_dice(phone, server, campaign, army):
    phone.goto(server.url + table.begin(campaign, army, "400 footmen").get_absolute_url())
    box = phone.locator(".question [type=text]").last
    box.fill("99")
    box.press("Enter")
    refused(phone, phone.locator("#refusal").inner_text(), box)


def test_in_the_grid(phone, server, army):
    phone.goto(server.url + army.get_absolute_url())
    send(phone, "Save")
    refused(phone, "That would change nothing")
    box = phone.get_by_label("Company 7: Fit")
    box.fill("-99")
    send(phone, "Save")
    refused(phone, "too few for that", box)
    box.fill("70")
    phone.get_by_label("New unit: Type").first.fill("Wargs")
    phone.get_by_label("New unit: Fit").first.fill("3")
    send(phone, "Save")
    refused(phone, "Check its values, and save", phone.get_by_label("Combat value"))


def test_in_a_panel(phone, server, army):
    factories.Character(army=army, name="Osric", status="dead")
    phone.goto(server.url + army.get_absolute_url())
    press(phone, "March")
    phone.locator(".panel [name=to]").fill("Ash")
    phone.locator(".panel [name=days]").fill("soon")
    phone.keyboard.press("Enter")
    refused(phone, "Type a whole number", phone.locator(".panel [name=days]"))
    press(phone, "Edit the army")
    box = phone.get_by_label("Commander")
    box.fill("Osric")
    phone.locator(".panel .primary").click()
    refused(phone, "Osric is dead.", box)
    phone.get_by_label("Appoint Osric all the same").check()
    with phone.expect_navigation():
        phone.locator(".panel .primary").click()
    army.refresh_from_db()
    assert army.commander.name == "Osric"


def test_a_preview_leaves_the_focus_alone(phone, server, campaign, army):
    battle = table.begin(campaign, army, "400 footmen")
    table.resolve(battle)
    phone.goto(server.url + battle.url("aftermath"))
    phone.get_by_label("Company 5: fled").fill("lots")
    box = phone.get_by_label("Company 6: fled")
    box.fill("0")
    expect(phone.locator("#problems")).to_contain_text("Type a whole number")
    expect(box).to_be_focused()
