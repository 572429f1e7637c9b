"""The referee and two rival players, each in a browser of their own."""

import pytest
from playwright.sync_api import expect

from battles.replay.record import Record
from campaign.models import Campaign
from tests import factories, table
from tests.browser.steps import asked, one_step, press, shown

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def armies(campaign):
    return [factories.army_of(campaign, {"Levy": 100}, domain__name=n) for n in ("Wend", "North")]


@pytest.fixture
def phones(browser, server, campaign, armies):
    contexts = [browser.new_context(**PHONE) for _ in armies]
    pages = [context.new_page() for context in contexts]
    for page, army in zip(pages, armies, strict=True):
        link = campaign.links.create(domain=army.domain)
        page.goto(f"{server.url}{link.get_absolute_url()}table/")
    yield pages
    for context in contexts:
        context.close()


def button(phone):
    return phone.locator(".own-dice button.primary")


def test_rivals_roll_their_own_sides(desk, server, campaign, armies, phones):
    wend, north = phones
    shown(wend).to_contain_text("No battle is being shared")
    Campaign.objects.update(player_dice="type")
    battle = table.begin(campaign, *armies)
    desk.goto(server.url + battle.get_absolute_url())
    with desk.expect_event("load"):
        press(desk, "Shared live")
    boxes, rolled = desk.locator(".question [type=text]"), desk.locator(".rolled")

    # Both tap at once, while the referee is typing.
    desk.keyboard.type("1")
    for phone in phones:
        expect(button(phone)).to_have_count(1)
    for phone in phones:
        button(phone).evaluate("(it) => setTimeout(() => it.click(), 1000 - Date.now() % 1000)")
    expect(rolled).to_contain_text(["rolled by Wend", "rolled by North"])
    desk.keyboard.type("7")
    expect(boxes.first).to_have_value("17")
    shown(wend).to_contain_text("Over to the referee")

    with one_step(desk):
        press(desk, "Undo")
    expect(rolled).to_have_text(["", ""])

    # What one player is typing outlasts the other's roll, and a slip is explained.
    wend.locator("[name=faces]").fill("21")
    north.locator("[name=faces]").fill("11")
    button(north).tap()
    expect(rolled.last).to_contain_text("typed by North")
    button(wend).tap()
    expect(wend.locator("#not-rolled")).to_contain_text("cannot be 21")
    wend.locator("[name=faces]").fill("12")
    button(wend).tap()
    expect(rolled.first).to_contain_text("typed by Wend")
    boxes.first.fill("")
    with one_step(desk):
        boxes.first.press("Enter")
    asked(desk).to_contain_text("Round 2")
    assert [roll.result for roll in Record(battle).steps[-1].events[0].rolls] == [12, 11]
    expect(desk.locator(".log")).to_contain_text("typed by Wend")

    settings = desk.context.new_page()
    settings.goto(f"{server.url}/c/{campaign.pk}/share/")
    press(settings.locator("section", has_text="North’s link"), "Revoke")
    shown(north).to_contain_text("No longer shared")
    expect(button(north)).to_have_count(0)
    button(wend).tap()
    expect(rolled.first).to_contain_text("rolled by Wend")
    with one_step(desk):
        boxes.first.press("Enter")
    assert [bool(roll.by) for roll in Record(battle).steps[-1].events[0].rolls] == [True, False]


def test_roll_both_and_enter_keep_a_players_real_dice(transactional_db, campaign, armies, phones):
    Campaign.objects.update(player_dice="type", sharing="live")
    campaign.refresh_from_db()
    battle = table.begin(campaign, *armies, system="attrition")
    table.answer(battle, {"encounter": 1})
    wend, north = phones
    wend.get_by_role("textbox").first.fill("77")
    press(wend, "Roll both")
    for faces, boxes_left in (("7", 1), ("55", 0)):
        north.get_by_role("textbox").last.fill(faces)
        north.keyboard.press("Enter")
        expect(north.get_by_role("textbox")).to_have_count(boxes_left)
        expect(north.locator(".own-dice")).to_contain_text(faces)
    for phone in phones:
        shown(phone).to_contain_text("Over to the referee")
    battle.refresh_from_db()
    typed = {key: each["result"] for key, each in battle.waiting.items() if each["typed"]}
    assert typed == {"d100-0": 77, "d100-1": 55, "d20-1": 7}
