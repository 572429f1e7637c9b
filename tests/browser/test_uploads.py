"""The page holds back a file that is too large, and shows how a long transfer is going."""

import re

import pytest
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from battles.backup.write import write
from battles.models import Photo
from campaign.pictures.cleaning import MAX_BYTES
from campaign.reading import MAX_FILE_BYTES
from tests import factories, table
from tests.browser.steps import press
from tests.browser.test_every_page import faults_of
from tests.servers import Server

# Playwright cannot look at a page while its next one is awaited.
WATCH_FOR_PROGRESS = """() => new MutationObserver(() => {
  window.said ??= document.querySelector(".progress")?.textContent;
}).observe(document.body, { childList: true, subtree: true })"""


@pytest.fixture
def sent(desk):
    posts = []
    desk.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    return posts


@pytest.fixture
def file_of(tmp_path):
    def make(size, name="large.png"):
        with (path := tmp_path / name).open("wb") as file:
            file.write(factories.picture())
            file.truncate(size)
        return path

    return make


@pytest.mark.parametrize(
    ("name", "most", "limit"),
    [
        ("map", MAX_BYTES, "40 MB"),
        ("players_map", MAX_BYTES, "40 MB"),
        ("import", MAX_FILE_BYTES, "6 MB"),
        ("restore", settings.MAX_CAMPAIGN_BYTES, "200 MB"),
    ],
)
def test_one_byte_too_many(desk, server, sample, sent, file_of, name, most, limit):
    desk.set_viewport_size({"width": 390, "height": 600})
    desk.goto(server.url + reverse(name, args=[] if name == "restore" else [sample.pk]))
    box, message = desk.locator("[type=file]"), desk.locator(".wrong")
    box.set_input_files(file_of(most + 1, "<b>large.png"))
    expect(message).to_contain_text("“<b>large.png” is too large.")
    expect(message).to_contain_text(limit)

    box.set_input_files(file_of(most, "fits.png"))
    expect(message).to_have_count(0)
    expect(box).not_to_have_attribute("aria-invalid", "true")

    box.set_input_files(file_of(most + 1))
    desk.locator("form", has=box).locator("[type=submit]").first.click()
    expect(box).to_be_focused()
    expect(message).to_be_in_viewport()
    assert faults_of(desk) == []
    assert sent == []


def test_a_pasted_roster_goes_on_without_the_file(desk, server, campaign, file_of):
    desk.goto(server.url + reverse("import", args=[campaign.pk]))
    desk.get_by_label("Paste a list").fill("12 archers")
    desk.get_by_label("Or choose a file").set_input_files(file_of(MAX_FILE_BYTES + 1, "army.csv"))
    press(desk, "Preview")
    expect(desk.locator(".wrong")).to_contain_text("too large")
    press(desk, "Preview")
    expect(desk.get_by_role("button", name="Import 1 unit")).to_be_visible()


def test_photos_in_a_panel_keep_their_caption(desk, server, campaign, sent, file_of):
    table.resolve(battle := table.begin(campaign, "30 levy", "30 levy"))
    desk.goto(server.url + battle.url("report"))
    press(desk, "Add photos")
    box, add = desk.locator("[type=file]"), desk.get_by_role("button", name="Add", exact=True)
    desk.get_by_label("Caption").fill("The ford")
    small = file_of(10_000, "small.png")
    for files, words in [
        ([small, file_of(MAX_BYTES + 1)], "“large.png” is too large"),
        ([file_of(MAX_BYTES, f"{n}.png") for n in range(6)], "Together these are over 200 MB"),
    ]:
        box.set_input_files(files)
        add.click()
        expect(desk.locator(".wrong")).to_contain_text(words)
    assert sent == []

    box.set_input_files(small)
    add.click()
    expect(desk.locator("figcaption", has_text="The ford")).to_be_visible()
    assert Photo.objects.get().caption == "The ford"


def slow_the_line(desk):
    devtools = desk.context.new_cdp_session(desk)
    line = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 2**20}
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", line)


def test_cancel_stops_an_upload(desk, server, campaign, file_of):
    table.resolve(battle := table.begin(campaign, "30 levy", "30 levy"))
    desk.goto(server.url + battle.url("report"))
    press(desk, "Add photos")
    slow_the_line(desk)
    desk.locator("[type=file]").set_input_files(file_of(8 * 2**20))
    desk.get_by_role("button", name="Add", exact=True).click()
    expect(desk.locator(".progress")).to_be_visible()
    with desk.expect_event("requestfailed"):
        desk.get_by_role("link", name="Cancel").click()
    expect(desk.locator("#trouble")).to_be_hidden()
    assert not Photo.objects.exists()


def test_a_slow_upload_shows_how_far_it_is(desk, server, campaign, file_of):
    desk.set_viewport_size({"width": 390, "height": 700})
    desk.goto(server.url + reverse("map", args=[campaign.pk]))
    desk.evaluate("htmx.config.timeout = 200")  # which is not for uploads
    slow_the_line(desk)
    desk.locator("[type=file]").set_input_files(file_of(3 * 2**20))
    press(desk, "Upload")
    expect(desk.locator(".progress")).to_have_text(re.compile(r"Sent \d\.\d of 3\.0 MB"))
    expect(desk.get_by_role("button", name="Replace the picture")).to_be_visible(timeout=20_000)
    expect(desk.locator(".progress")).to_have_count(0)


def test_a_refused_file_is_explained_and_another_can_be_sent(
    desk, server, sample, tmp_path, file_of
):
    desk.goto(server.url + reverse("restore"))
    desk.locator("[type=file]").set_input_files(file_of(1000))
    press(desk, "Restore")
    expect(desk.locator(".wrong")).to_contain_text("not a campaign file")
    expect(desk.get_by_role("heading", level=1)).to_have_count(1)
    (tmp_path / "war.json").write_bytes(write(sample))
    desk.locator("[type=file]").set_input_files(tmp_path / "war.json")
    press(desk, "Restore")
    expect(desk.locator("main")).to_contain_text("Restored as a new campaign")


def test_a_zip_says_that_it_is_being_made_until_it_begins(desk, referee, sample):
    slowly = (
        "import time, zipfile; close = zipfile.ZipFile.close\n"
        "zipfile.ZipFile.close = lambda self: (self.fp and time.sleep(2), close(self))"
    )
    with Server(first=slowly) as server:
        desk.goto(server.url + reverse("export_chronicle", args=[sample.pk]))
        desk.evaluate(WATCH_FOR_PROGRESS)
        with desk.expect_download():
            desk.locator("a[href*='zip=site']").dispatch_event("click")
        expect(desk.locator(".progress")).to_have_count(0)
        assert desk.evaluate("window.said") == "Making the download…"
