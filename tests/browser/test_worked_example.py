"""The published example, from the first start to the rosters after a restart."""

import re

from playwright.sync_api import expect

from tests.browser.steps import asked, one_step, press, roll, shown
from tests.factories import PASSWORD
from tests.servers import Server


def test_the_worked_example(page):
    server = Server()
    with server:
        page.goto(re.search(r"http\S+/welcome/\S+", server.said)[0])
        page.get_by_label("Your name").fill("gm")
        for box in page.locator("[type=password]").all():
            box.fill(PASSWORD)
        press(page, "Begin")
        set_up(page)
        fight(page)
        post_the_losses(page)
        home = page.get_by_role("link", name="Home").get_attribute("href")

    with server:
        for army, rows in (
            ("Wulfwaru’s company", {"Medium infantry": "26", "Archers": "9"}),
            ("Ulfkell’s garrison", {"Medium infantry": "34", "Heavy infantry": "14"}),
        ):
            page.goto(f"{server.url}{home}armies/")
            press(page, army)
            for unit, fit in rows.items():
                expect(page.get_by_label(f"{unit}: Fit")).to_have_value(fit)
        press(page, "Characters")
        expect(page.locator("li", has_text="Dodge 7")).to_contain_text("Captive of Ulfkell’s March")
        expect(page.locator("li", has_text="Dodge 9")).to_contain_text("Dead")


def set_up(page):
    press(page, "New battle")
    first, second = (page.get_by_role("group", name=f"{n} side") for n in ("First", "Second"))
    first.get_by_label("Wulfwaru’s company").check()
    second.get_by_label("Ulfkell’s garrison").check()
    second.get_by_text("Fort and other advantages").click()
    second.get_by_label("Holds a fort").check()
    expect(page.locator("#working .total")).to_have_text(["Army value 276", "Army value 513"])
    expect(page.locator("#balance")).to_contain_text("3 : 6")
    expect(page.locator("#odds")).to_contain_text("4 more medium infantry")
    press(page, "Start the battle")


def fight(page):
    asked(page).to_have_text("Round 1: 3 dice against 6")
    page.wait_for_load_state()
    roll(page, "18 9 2", "17")
    expect(page.locator("#announcer")).to_contain_text("led by 1, and the battle went on")
    roll(page, "19", "19")
    with one_step(page):
        page.get_by_label("Success").check()
        page.get_by_label("What happened").fill("They carry the wall by escalade.")
        page.keyboard.press("Enter")
    asked(page).to_have_text("Round 3: 4 dice against 6")
    roll(page, "10", "15")
    with one_step(page):
        page.get_by_label("A chokepoint").check()
        press(page, "Pass")
        page.keyboard.press("Enter")
    shown(page).to_contain_text("Wulfwaru’s company, 3d6 + 2d10")
    roll(page, "4 3 5 7 5", "8")
    with one_step(page):
        page.get_by_label("Wulfwaru, Dodge 7").fill("12")
        page.get_by_label("Osric, Dodge 9").fill("19")
        page.keyboard.press("Enter")
    page.keyboard.press("Enter")


def post_the_losses(page):
    expect(page.locator("#aftermath h2")).to_contain_text(["24% lost", "8% lost"])
    assert [box.input_value() for box in page.locator("[name^=lost-]").all()] == list("8331")
    expect(page.locator("td.will-have")).to_have_text(["26", "9", "34", "14"])
    press(page, "Post the losses")
    fates = "Wulfwaru was captured, and Osric was killed."
    for words in ("by escalade", fates, "11 of 46", "The toll was 24%."):
        shown(page).to_contain_text(words)
