from playwright.sync_api import expect

from campaign import ledger, links
from campaign.models import Place
from tests import table
from tests.browser.steps import one_step, press, roll, shown


def test_a_player_follows_a_round_an_undo_and_a_revoked_link(desk, new_context, server, sample):
    desk.goto(f"{server.url}/c/{sample.pk}/share/")
    phone = new_context(viewport={"width": 390, "height": 800}).new_page()
    phone.goto(desk.get_by_label("The campaign link").input_value())
    press(phone, "The Fight on the North Road")
    latest = expect(phone.locator(".latest"))
    latest.to_contain_text("round 1")

    desk.goto(server.url + table.titled(sample, "North Road").get_absolute_url())
    roll(desk, "12", "14")
    latest.to_contain_text("The northern raiders led by 2")
    with one_step(desk):
        press(desk, "Undo")
    latest.to_contain_text("The Saltmere fyrd led by 2")

    phone.context.set_offline(True)
    expect(phone.get_by_text("Lost touch")).to_be_visible()
    roll(desk, "9", "8")
    phone.context.set_offline(False)
    latest.to_contain_text("led by 1")
    expect(phone.get_by_text("Lost touch")).to_be_hidden()

    press(desk, "Share")
    press(desk, "Revoke")
    shown(phone).to_contain_text("No longer shared")
    shown(phone).not_to_contain_text("fyrd")


def test_copy_needs_no_clipboard_api_and_rich_text_pastes_as_such(desk, server, sample):
    desk.add_init_script("delete Navigator.prototype.clipboard")
    desk.goto(server.url + table.titled(sample, "Raid").url("export_battle"))
    desk.get_by_label("Rich text").check()
    desk.locator("[data-rich]").click()
    desk.goto("data:text/html,<div contenteditable></div>")
    desk.locator("div").press("ControlOrMeta+v")
    expect(desk.locator("[contenteditable] strong", has_text="Hrafn")).to_be_visible()


def test_open_pages_and_back_follow_what_is_taken_away(desk, new_context, server, sample):
    home, phone = server.url + sample.links.last().get_absolute_url(), new_context()
    battle = table.titled(sample, "Raid")
    report, chronicle, domain = (phone.new_page() for _ in range(3))
    for page, path in ((chronicle, ""), (domain, "history/"), (report, f"battles/{battle.slug}/")):
        page.goto(home + path)
    press(report, "Who’s who")
    report.evaluate("history.back()")
    shown(report).to_contain_text("Salt Pans")

    desk.goto(server.url + battle.url("share_battle"))
    desk.get_by_label("Share this battle").uncheck()
    press(desk, "Save")
    shown(report).to_contain_text("No longer shared")
    expect(report).to_have_title("No longer shared · The Saltmere Marches")
    shown(chronicle).not_to_contain_text("Salt Pans")
    shown(domain).to_contain_text("Numbers changed")

    press(domain, "Chronicle")
    links.replace(sample.links.last())
    shown(domain).to_contain_text("No longer shared")
    expect(domain.locator("body")).not_to_contain_text("Saltmere")
    domain.evaluate("history.back()")
    shown(domain).to_contain_text("There is nothing here")


def test_the_war_room_marks_what_is_new_to_this_browser(desk, new_context, server, sample):
    link = sample.links.exclude(domain=None).get()
    phone = new_context(viewport={"width": 390, "height": 800}).new_page()
    phone.goto(f"{server.url}{link.get_absolute_url()}domain/")
    new = expect(phone.locator("[data-mark]", has=phone.locator(".new-mark")))
    new.to_have_count(0)

    phone.goto("about:blank")
    desk.goto(f"{server.url}/c/{sample.pk}/sightings/")
    press(desk, "New sighting")
    desk.get_by_label("What they hear").fill("Sails off the point")
    press(desk, "Tell them")
    shown(desk).to_contain_text("Everyone has been told")
    phone.go_back()
    new.to_contain_text("Sails off the point")
    kept = phone.evaluate("JSON.stringify(localStorage)")
    assert [words for words in ("Sails", link.token) if words in kept] == []

    phone.reload()
    shown(phone).to_contain_text("Sails off the point")
    new.to_have_count(0)


def test_an_open_page_comes_back_with_its_link(page, server, sample):
    link = sample.links.get(domain=None)
    page.goto(server.url + link.get_absolute_url())
    links.revoke(link)
    shown(page).to_contain_text("No longer shared", timeout=10_000)
    links.bring_back(sample.retired_links.get())
    shown(page).to_contain_text("Salt Pans", timeout=15_000)
    expect(page.get_by_role("link", name="Who’s who")).to_be_visible()
    expect(page).to_have_title("The chronicle · The Saltmere Marches")


def test_a_change_to_the_map_keeps_a_players_zoom(page, server, sample):
    sample.pictures.update(shared=True)
    page.goto(f"{server.url}{sample.links.get(domain=None).get_absolute_url()}map/")
    view = page.locator(".map.live .map-window")
    where = "(view) => [view.scrollWidth, view.scrollLeft, view.scrollTop]"
    whole = view.evaluate(where)
    for _ in range(2):
        press(page, "Zoom in")
    view.evaluate("(view) => view.scrollTo(210, 130)")
    zoomed = view.evaluate(where)
    with ledger.locked(sample):
        Place.objects.filter(name="Wend ford").update(name="Wend bridge")
    expect(view).to_contain_text("Wend bridge", timeout=10_000)
    assert view.evaluate(where) == zoomed != whole
