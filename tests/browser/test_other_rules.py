"""The form for a round under other rules."""

from playwright.sync_api import expect

from tests import factories, table


def test_enter_rolls_first_and_ticks_add_up(desk, server, campaign):
    rating = factories.column(campaign, "BR", total="unit")
    campaign.strength = rating.key
    host, horde = (factories.Army(campaign=campaign) for _ in "ab")
    for army, heads, worth in ((host, 120, "6"), (horde, 60, "1.5"), (horde, 90, "2")):
        factories.unit_of(army, heads, "Levy", own={rating.key: worth})
    desk.goto(server.url + table.begin_other(campaign, host, horde).get_absolute_url())
    desk.keyboard.type("24d20 counting 16 or more\n")
    expect(desk.locator(".round .die")).to_have_count(24)
    expect(desk.locator("[name=percent-0]")).to_be_focused()

    desk.locator("[name=heads-0]").fill("20")
    desk.get_by_role("button", name="Roll the dice").click()
    expect(desk.locator(".facing")).to_contain_text("100 of 120 left")
    expect(desk.locator("[name=heads-0]")).to_have_value("")  # or they would be lost twice

    desk.get_by_text("Whole units lost").last.click()
    desk.get_by_label("60 levy").check()
    desk.get_by_label("90 levy").check()
    expect(desk.locator(".whole-units output").last).to_have_text("2 ticked: 3.5 BR, 150 heads")
    desk.get_by_label("90 levy").uncheck()
    desk.keyboard.press("Enter")
    expect(desk.locator("#asked")).to_have_text("Round 2")
    expect(desk.locator(".between")).to_contain_text("2.5 : 1")
    expect(desk.locator("[name=formula-0]")).to_have_value("24d20 counting 16 or more")
