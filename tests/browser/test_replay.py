import pytest
from playwright.sync_api import expect

from tests.browser.steps import press


@pytest.fixture
def past(desk, server, sample):
    desk.goto(f"{server.url}/c/{sample.pk}/map/replay/?day=10")
    return desk


def shows(page, sample, day):
    expect(page.locator("h1")).to_have_text(sample.calendar.in_full(day))
    expect(page.get_by_role("slider")).to_have_value(str(day))
    assert page.url.endswith(f"?day={day}")


def test_buttons_keys_and_the_slider_agree_and_keep_the_zoom_and_the_focus(past, sample):
    press(past, "Zoom in")
    width = past.locator(".map-sheet").bounding_box()["width"]
    past.get_by_text("The map in words").click()
    press(past, "The day after")
    shows(past, sample, 11)
    expect(past.locator("#later")).to_be_focused()
    for _ in range(3):
        past.keyboard.press("ArrowLeft")
    shows(past, sample, 8)
    past.keyboard.press("Shift+ArrowLeft")
    shows(past, sample, 6)
    past.get_by_role("slider").fill("20")
    shows(past, sample, 20)
    assert past.locator(".map-sheet").bounding_box()["width"] == pytest.approx(width)
    expect(past.locator(".map.arranged details")).to_have_attribute("open", "")
    past.get_by_label("Go to a day").fill("-1")
    past.keyboard.press("Enter")
    shows(past, sample, sample.today - 1)
    press(past, "Back to today")
    expect(past.locator("h1")).to_have_text("The map")
