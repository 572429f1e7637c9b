"""A campaign under the referee's own game, from a sheet to a report, with no sum done by hand."""

import re

from playwright.sync_api import expect

from tests.browser.steps import asked, one_step, press, send, shown
from tests.browser.test_season import figure, march, save

BUILT_IN = re.compile(r"12d20|d20s|attrition|dodge|\bworth\b|encounter die|combat value", re.I)
SHEET = """\
Domain,Army,Location,Unit,Type,Men,Rating,Eats,Loyalty,Supplies
Wend,The host,Ashby,First Spears,Spearmen,120,3,1,8,2100
Wend,The host,Ashby,Second Spears,Spearmen,120,3,1,6,2100
Wend,The host,Ashby,Riders,Lancers,60,4.5,3,9,2100
Norland,The horde,Thorn,Red Hand,Orcs,200,2,1,5,9000
Norland,The horde,Thorn,Black Hand,Orcs,100,2,1,4,9000
Norland,The horde,Thorn,Smashers,Ogres,20,3,5,7,9000
"""


def words_met(page):
    """Fills with the built-in words of every page and fragment, even those folded out of sight."""
    met = {}

    def read(route):
        answer = route.fetch(max_redirects=0)
        if found := BUILT_IN.findall(re.sub(r"<[^>]*>", " ", answer.text())):
            met[route.request.url] = found
        route.fulfill(response=answer)

    page.route("**/c/**", read)
    return met


def import_the_sheet(page):
    page.get_by_role("link", name="Import").first.click()
    file = {"name": "war.csv", "mimeType": "text/csv", "buffer": SHEET.encode()}
    page.get_by_label("Or choose a file").set_input_files(file)
    send(page, "Preview")
    owners = page.locator("select[name^=part-]")
    assert [box.input_value() for box in owners.all()] == ["type", "type", "unit", "army"]
    send(page, "Import 6 units")
    shown(page).to_contain_text("Imported 6 units")


def edit_column(page, name, label, choice):
    page.get_by_role("link", name=f"Edit {name}").click()
    page.locator(".panel").get_by_label(label).select_option(label=choice)
    save(page)


def set_up(page, title):
    press(page, "New battle")
    page.get_by_label("Title").fill(title)
    page.get_by_label("The host").first.check()
    page.get_by_label("The horde").last.check()
    page.get_by_label("The player characters are here").first.check()


def fill(page, **boxes):
    for name, text in boxes.items():
        page.locator(f"[name={name.replace('_', '-')}]").fill(text)


def step(page, button):
    with one_step(page):
        press(page, button)


def end(page, victor):
    page.get_by_text("The battle is over").click()
    page.locator(".the-end").get_by_label(victor).check()
    step(page, "End the battle")
    press(page, "Post the losses")
    shown(page).to_contain_text("The losses are posted.")


def test_a_campaign_of_another_game(desk, server):
    desk.goto(server.url)
    met = words_met(desk)
    desk.get_by_label("Name", exact=True).fill("Thar")
    desk.get_by_label("Another game").check()
    desk.get_by_label("The game’s name").fill("Banners")
    send(desk, "Start it")
    home = desk.url
    import_the_sheet(desk)

    desk.goto(home + "columns/")
    edit_column(desk, "Rating", "Totalled", "For each unit")
    edit_column(desk, "Eats", "Totalled", "For each head")
    edit_column(desk, "Supplies", "And by the column", "Eats")
    desk.goto(home)
    press(desk, "Set a date")
    desk.get_by_label("Your own months", exact=True).check()
    save(desk, months="Thaw 30, Seedtime 31", today="1 Thaw 871")
    figure(desk, "The host", "Supplies").to_contain_text("5 days left")  # 2,100 at 420 a day

    march(desk, "The host", "Thorn", "6")
    press(desk, "Until the next thing")
    shown(desk).to_contain_text("The host will run out of Supplies")
    desk.locator("button.primary").click()
    expect(desk.locator(".today .date")).to_have_text("6 Thaw 871")
    figure(desk, "The horde", "Supplies").to_contain_text("7,000")

    set_up(desk, "The ford")
    desk.get_by_label("Strength is").select_option(label="Rating, for each unit")
    expect(desk.locator("#balance")).to_contain_text("1.5 : 1")  # 10.5 against 7
    send(desk, "Start the battle")
    pool = "{}d20 counting 16 or more".format
    fill(desk, formula_0=pool(10), dice_0="16 3 20 9 15 1 18 7 2 19", formula_1=pool(7))
    step(desk, "Roll the dice")
    expect(desk.locator(".round")).to_contain_text("4 hits")
    for fold in desk.get_by_text("Whole units lost").all():
        fold.click()
    for unit in ("Second Spears", "Red Hand", "Black Hand"):
        desk.get_by_label(unit).check()
    expect(desk.locator(".whole-units output").last).to_have_text("2 ticked: 4 Rating, 300 heads")
    desk.get_by_label("Red Hand").uncheck()
    step(desk, "Record the round")
    asked(desk).to_have_text("Round 2")
    end(desk, "The host")

    desk.goto(home)
    set_up(desk, "The gates")
    send(desk, "Start the battle")
    fill(desk, formula_0="1d100+15", dice_0="62", formula_1="1d100", dice_1="40")
    step(desk, "Roll the dice")
    expect(desk.locator(".round")).to_contain_text("77")
    fill(desk, percent_0="10", percent_1="50", note="The gate gave way at dusk.")
    step(desk, "Record the round")
    expect(desk.locator(".facing")).to_contain_text("162 of 180 left")
    expect(desk.locator(".facing")).to_contain_text("110 of 220 left")
    end(desk, "The host")

    press(desk, "Export")
    with desk.expect_download() as download:
        press(desk, "Download")
    report = download.value.path().read_text()
    for told in ("# The gates", "Banners", "The gate gave way at dusk.", "77"):
        assert told in report
    assert BUILT_IN.findall(report) == []

    press(desk, "Players")
    shown(desk).to_contain_text("What players see")
    for part in ("share", "settings", "types", "armies", "history"):
        assert desk.goto(f"{home}{part}/").ok
    desk.goto(home)
    figure(desk, "The host", "Fit").to_have_text("162")
    figure(desk, "The horde", "Fit").to_have_text("110")
    desk.unroute_all(behavior="wait")
    assert met == {}
