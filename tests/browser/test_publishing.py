import pytest
from playwright.sync_api import expect

from tests import table
from tests.browser.steps import press
from tests.browser.test_every_page import faults_of
from tests.publishing import awkward_war, war_zip


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
def test_the_site_opens_from_a_folder(page, owner, campaign, tmp_path, theme, width):
    war_zip(owner, awkward_war(owner, campaign), "site").extractall(tmp_path)
    requests, failed = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("requestfailed", lambda request: failed.append(request))
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((tmp_path / "index.html").as_uri())
    assert faults_of(page) == []
    for name in ("Битва у брода", "Who’s who", "Map"):
        press(page, name)
        page.wait_for_load_state()
        for picture in page.locator("img").all():
            picture.scroll_into_view_if_needed()
            expect(picture).to_have_js_property("naturalWidth", 600)
            # It may be transparent, with dark ink.
            expect(picture).to_have_css("background-color", "rgb(255, 250, 240)")
        assert faults_of(page) == []
    assert all(address.startswith(tmp_path.as_uri()) for address in requests)
    assert {"ttf", "css", "jpg"} <= {address.rpartition(".")[2] for address in requests}
    assert [each.url for each in failed if each.resource_type != "xhr"] == []  # those are axe's


def test_two_clicks_after_posting_the_blog_text_is_on_the_clipboard(desk, server, campaign):
    battle = table.begin(campaign, "30 levy", "30 levy", title="The Ford")
    table.resolve(battle)
    desk.goto(server.url + battle.url("aftermath"))
    desk.get_by_role("button", name="Post the losses").click()
    desk.wait_for_url(server.url + battle.url("report"))

    press(desk, "Export")
    desk.wait_for_url(server.url + battle.url("export_battle"))
    press(desk, "Copy")

    text = desk.request.get(f"{desk.url}?download").text()
    assert text.startswith("# The Ford\n")
    desk.goto("data:text/html,<textarea></textarea>")
    desk.locator("textarea").press("ControlOrMeta+v")
    expect(desk.locator("textarea")).to_have_value(text)


def test_the_one_file_breaks_no_word_in_a_table_on_a_phone(page, owner, sample):
    address = table.titled(sample, "Crossing").url("export_battle")
    page.set_viewport_size({"width": 360, "height": 800})
    page.set_content(owner.get(f"{address}?format=file&referee=on&download").getvalue().decode())
    broken = page.evaluate(
        """() => [...document.querySelectorAll("th, td")].flatMap(cell =>
            [...cell.textContent.matchAll(/\\w+/g)].filter(word => {
                const range = new Range();
                range.setStart(cell.firstChild, word.index);
                range.setEnd(cell.firstChild, word.index + word[0].length);
                return range.getClientRects().length > 1;
            }).map(word => word[0]))"""
    )
    assert (broken, page.locator("table").count()) == ([], 4)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
