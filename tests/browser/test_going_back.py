from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from campaign.models import Campaign
from campaign.project import copies, snapshots


def test_going_back_is_three_clicks_from_settings(desk, server, backups, sample):
    snapshots.copy_database(copies.usual_path(copies.BY_HAND))
    Campaign.objects.update(name="A mistake")
    desk.goto(server.url + reverse("settings", args=[sample.pk]))
    desk.get_by_role("link", name="See the backups").click()
    desk.get_by_role("listitem").filter(has_text="Made by hand").get_by_role("link").click()
    button = desk.get_by_role("button", name="Go back to this backup")
    expect(button).to_be_visible()
    assert Axe().run(desk).violations_count == 0
    button.click()
    expect(desk.get_by_role("link", name=sample.name)).to_be_visible()
