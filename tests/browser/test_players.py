from playwright.sync_api import expect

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
