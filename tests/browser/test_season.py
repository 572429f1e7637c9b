"""A season between battles, as a referee plays it."""

import pytest
from playwright.sync_api import expect

from campaign.models import UnitType
from tests import factories
from tests.browser.steps import asked, one_step, open_ruling, press, roll, shown
from tests.browser.test_map import confirm, on_screen


@pytest.fixture
def rivals(campaign):
    UnitType.objects.filter(campaign=campaign, name="Levy").update(wage=2)
    host = factories.army_of(campaign, {"Levy": 100}, name="The host", domain__name="Wend")
    band = factories.army_of(campaign, {"Levy": 100}, name="The band", domain__name="Norland")
    band.commander = factories.Character(army=band, name="Hrafn", dodge=7)
    band.save()
    return host, band


def save(page, button="Save", **boxes):
    panel = page.locator(".panel")
    for name, text in boxes.items():
        panel.locator(f"[name={name}]").fill(text)
    with page.expect_navigation():
        press(panel, button)


def row(page, army):
    return page.locator(".overview tr", has=page.get_by_role("link", name=army, exact=True))


def figure(page, army, column):
    return expect(row(page, army).locator(f"[data-label={column}]"))


def march(page, army, to, days):
    """Two clicks."""
    row(page, army).locator("[data-label=Where] a").click()
    save(page, "March", to=to, days=days)


def pin_a_map(page, pins):
    press(page, "Add a map")
    file = {"name": "map.png", "mimeType": "image/png", "buffer": factories.picture()}
    page.get_by_label("A picture of the map").set_input_files(file)
    with page.expect_event("load"):
        press(page, "Upload")
    for name, spot in pins.items():
        page.mouse.click(*on_screen(page, *spot))
        page.get_by_label("Place", exact=True).fill(name)
        confirm(page)


def let_a_week_pass(page, *due):
    """Two clicks, for the whole campaign."""
    press(page, "Let time pass")
    for line in due:
        shown(page).to_contain_text(line)
    page.locator("button.primary").click()
    shown(page).to_contain_text("It is now")


def the_books(page, home, *domains):
    read = []
    for address in (home, home + "captives/", *(f"{home}domains/{d.pk}/" for d in domains)):
        page.goto(address)
        read.append(page.locator("main").inner_text())
    page.goto(home)
    return read


def test_a_season(desk, server, campaign, rivals):
    host, band = rivals
    home = f"{server.url}/c/{campaign.pk}/"
    desk.goto(home)
    expect(desk.locator(".overview thead")).not_to_contain_text("Where")

    press(desk, "Set a date")
    desk.get_by_label("Your own months", exact=True).check()
    calendar = {"months": "Thaw 30, Seedtime 31", "today": "20 Thaw 871", "recovery_days": "10"}
    save(desk, **calendar)
    expect(desk.locator(".today .date")).to_have_text("20 Thaw 871")
    for domain, amount in ((host.domain, "1000"), (band.domain, "150")):
        desk.goto(server.url + domain.get_absolute_url())
        press(desk, "Open a purse")
        save(desk, "Post it", amount=amount)

    desk.goto(home)
    march(desk, "The host", "Wendbury", "0")
    march(desk, "The band", "Norhold", "0")
    march(desk, "The host", "The ford", "3")
    march(desk, "The band", "The ford", "4")
    figure(desk, "The band", "Where").to_contain_text("The ford, 4 days")
    pin_a_map(desk, {"Wendbury": (0.2, 0.7), "Norhold": (0.8, 0.3), "The ford": (0.5, 0.5)})
    desk.goto(home)
    expect(desk.locator(".token")).to_have_count(2)

    press(desk, "Let time pass")
    shown(desk).to_contain_text("meet at the ford")
    press(desk, "Stop and fight")
    expect(desk.locator("[name=a-armies]:checked, [name=b-armies]:checked")).to_have_count(2)
    press(desk, "Start the battle")
    asked(desk).to_contain_text("Round 1")
    desk.wait_for_load_state()
    roll(desk, "10", "11")
    with one_step(desk):
        open_ruling(desk, "A side surrenders").get_by_label("The band").check()
        press(desk, "Record it")
    with one_step(desk):
        press(desk, "Play to the end")
    press(desk, "Go to the aftermath")
    for army, boxes in (("The host", ("10", "6", "0")), ("The band", ("20", "0", "30"))):
        for column, heads in zip(("loses", "wounded", "captured"), boxes, strict=True):
            desk.get_by_label(f"{army}, Levy: {column}").fill(heads)
    desk.get_by_label("Hrafn").select_option("Captured")
    beaten = desk.locator("section.force", has=desk.get_by_role("heading", name="The band"))
    expect(beaten.get_by_label("Ends up at")).to_have_value("Norhold")
    expect(beaten.get_by_label("After days")).to_have_value("4")
    press(desk, "Post the losses")
    shown(desk).to_contain_text("The losses are posted.")

    desk.goto(home)
    expect(desk.locator(".today .date")).to_have_text("24 Thaw 871")
    figure(desk, "The band", "Where").to_contain_text("Norhold, 4 days")
    figure(desk, "The band", "Commander").to_contain_text("Name a successor")
    figure(desk, "The host", "Wounded").to_have_text("6")

    let_a_week_pass(desk, "Norhold", "Wend pays its wages")
    figure(desk, "The band", "Where").to_have_text("Norhold: march The band")
    press(desk, "All captives, to ransom or release")
    press(desk, "Ransom or release Hrafn")
    save(desk, ransom="80")
    desk.goto(server.url + band.domain.get_absolute_url())
    shown(desk).to_contain_text("30 gp in arrears")  # 150, less 50 heads' wages and the ransom
    desk.goto(server.url + host.domain.get_absolute_url())
    shown(desk).to_contain_text("Purse: 888 gp")  # the wounded are paid too

    desk.goto(home)
    row(desk, "The band").locator("[data-label=Where] a").click()
    save(desk, "To The ford, 4 days")
    before = the_books(desk, home, host.domain, band.domain)
    let_a_week_pass(desk, "6 levy fit again", "meet at the ford")
    figure(desk, "The host", "Fit").to_have_text("96")
    assert the_books(desk, home, host.domain, band.domain) != before
    press(desk, "Take back 7 days")
    shown(desk).to_contain_text("It is 1 Seedtime 871 again.")
    assert the_books(desk, home, host.domain, band.domain) == before
