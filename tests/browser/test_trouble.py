from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from campaign.project import errors
from tests import table


def test_a_failed_request_shows_why_and_keeps_what_was_typed(desk, server, campaign):
    desk.goto(server.url + table.begin(campaign, "10 levy", "10 levy").get_absolute_url())
    (box := desk.locator("main [type=text]").first).fill("12")
    desk.wait_for_load_state("networkidle")
    campaign.memberships.all().delete()
    box.press("Enter")
    expect(desk.locator("#trouble")).to_contain_text("its owner has removed you")
    expect(box).to_have_value("12")

    desk.context.set_offline(True)
    box.press("Enter")
    expect(desk.locator("#trouble")).to_contain_text("did not answer")


def test_a_plain_form_waits_while_the_server_has_no_room(desk, server):
    desk.goto(server.url + "/password/")
    full = errors.disk_full().text
    desk.route("**/healthz", lambda route: route.fulfill(status=507, body=full))
    for box in desk.locator("main [type=password]").all():
        box.fill("salt")
    box.press("Enter")
    expect(desk.locator("#trouble")).to_contain_text("The disk is full")


@pytest.mark.browser_context_args(timezone_id="Pacific/Kiritimati")
def test_dates_follow_the_browser(desk, server, sample):
    sample.postings.update(session=None, posted=datetime(2026, 3, 2, 10, 30, tzinfo=UTC))
    desk.goto(server.url)
    desk.goto(f"{server.url}/c/{sample.pk}/history/")
    expect(desk.locator("main")).to_contain_text("3 March 2026")
