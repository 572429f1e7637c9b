"""The calendar's panel, and a box for a day, say what they understand as it is typed."""

import pytest
from playwright.sync_api import expect

from tests.campaign.time.war import settle


@pytest.mark.parametrize("width", [390, 1280])
def test_a_calendar_is_corrected_and_a_reminder_set(desk, server, campaign, width):
    months = "Thaw 30, Seedtime 31, Harvest 30"
    settle(campaign, day=35, calendar_kind="own", months=months, day_offset=871 * 91 - 1)
    campaign.sessions.create(number=1, day=30)
    desk.set_viewport_size({"width": width, "height": 900})
    desk.goto(f"{server.url}/c/{campaign.pk}/calendar/")
    desk.get_by_role("link", name="Change").click()
    desk.locator("[name=months]").fill("Thaw 28 (29) Seedtime 31, Yulefest 7, Harvest 30")
    understood = desk.locator(".understood")
    expect(understood).to_contain_text("Yulefest 7 days, a festival")
    desk.get_by_text("Leap years and weekdays").click()
    desk.get_by_label("Years between leap years").fill("4")
    desk.get_by_label("Weekdays, in order").fill("Sunday, Moonday, Starday")
    desk.get_by_label("Today’s weekday").fill("moonday")
    expect(understood).to_contain_text("Today is Moonday, 5 Seedtime 871.")
    expect(understood).to_contain_text("Session 1: from 30 Thaw 871 to 28 Thaw 871")
    assert desk.evaluate("document.documentElement.scrollWidth") <= width
    desk.get_by_role("button", name="Save").click()
    expect(desk.locator(".facts")).to_contain_text("28 days, or 29 in a leap year")

    desk.get_by_role("link", name="Add a reminder").click()
    desk.locator("[name=text]").fill("Rent")
    desk.locator("[name=day]").fill("+6")
    expect(desk.locator("output")).to_have_text("Moonday, 11 Seedtime 871: in 6 days")
    desk.get_by_role("button", name="Save").click()
    expect(desk.locator(".listing")).to_contain_text("11 Seedtime Rent")
    campaign.refresh_from_db()
    assert campaign.calendar.write(30) == "30 Thaw 871"
