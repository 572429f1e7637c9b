from openpyxl import Workbook
from playwright.sync_api import expect

from tests import factories
from tests.browser.steps import asked, one_step, open_ruling, press, roll, shown


def test_from_a_spreadsheet_through_a_battle_and_a_ransom(desk, server, campaign, tmp_path):
    book = Workbook()
    for row in (["Spring muster"], [], ["Name", "Type", "Men"], ["Huscarls", "heavy foot", 40]):
        book.active.append(row)
    book.save(tmp_path / "army.xlsx")
    factories.army_of(campaign, {"Levy": 200}, name="Raiders", domain__name="The North")

    desk.goto(f"{server.url}/c/{campaign.pk}/import/")
    desk.get_by_label("Or choose a file").set_input_files(tmp_path / "army.xlsx")
    desk.get_by_label("New army’s name").fill("The host")
    press(desk, "Preview")
    shown(desk).to_contain_text("Spring muster")
    press(desk, "Import 1 unit")
    press(desk, "To battle")
    desk.get_by_label("Raiders").last.check()
    press(desk, "Start the battle")
    asked(desk).to_contain_text("Round 1")
    desk.wait_for_load_state()
    roll(desk, "10", "11")
    with one_step(desk):
        open_ruling(desk, "A side surrenders").get_by_label("The host").check()
        press(desk, "Record it")
    roll(desk, "5", "1")
    press(desk, "Go to the aftermath")
    press(desk, "Post the losses")
    shown(desk).to_contain_text("The losses are posted.")

    press(desk, "Armies")
    press(desk, "Captives")
    shown(desk).to_contain_text("Held by The North")
    press(desk, "Ransom or release 38 heavy infantry “Huscarls”")
    desk.get_by_label("How many").fill("30")
    desk.get_by_label("Reason").fill("For a cart of salt")
    press(desk, "Save")
    expect(
        desk.get_by_role("link", name="Ransom or release 8 heavy infantry “Huscarls”")
    ).to_be_visible()

    for link in ("Armies", "The host"):
        press(desk, link)
    desk.get_by_role("link", name="More for Huscarls").click()
    press(desk.locator(".panel"), "History")
    expect(desk.locator("ol.listing > li")).to_contain_text(["For a cart of salt", "−40", "+40"])
    shown(desk).to_contain_text("30 heavy infantry, in")


def test_a_form_opened_as_its_own_page_leaves_when_saved(desk, server, campaign):
    army = factories.army_of(campaign, {"Levy": 20})
    desk.goto(f"{server.url}{army.units.get().get_absolute_url()}merge/")
    press(desk, "Split")
    desk.wait_for_url("**/split/")
    desk.get_by_label("How many").fill("5")
    desk.keyboard.press("Enter")
    expect(desk.get_by_label("Levy: Fit").first).to_have_value("15")


def test_back_from_a_new_battle_keeps_its_set_up(desk, server, campaign):
    desk.goto(f"{server.url}/c/{campaign.pk}/battles/new/")
    for box, troops in zip(desk.get_by_label("A typed list").all(), ("30", "60"), strict=True):
        box.fill(f"{troops} archers")
    press(desk, "Start the battle")
    asked(desk).to_contain_text("Round 1")
    desk.go_back(wait_until="commit")
    expect(desk.locator("#balance")).to_contain_text("3 : 6")


def test_the_search_box_is_used_by_keyboard_alone(desk, server, sample):
    desk.goto(server.url + sample.get_absolute_url())
    desk.keyboard.press("/")
    desk.keyboard.type("garris")
    expect(desk.locator(".jump a").first).to_contain_text("Ulfkell’s garrison")
    desk.keyboard.press("ArrowDown")
    desk.keyboard.press("Enter")
    expect(desk.locator("h1")).to_have_text("Ulfkell’s garrison")
