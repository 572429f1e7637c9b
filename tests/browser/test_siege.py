"""A march of three legs, an ambush, a siege, a relief and two retreats, all then taken back."""

import pytest
from playwright.sync_api import expect

from campaign.pictures import store
from campaign.pictures.cleaning import cleaned
from campaign.roster import purses
from tests import factories
from tests.browser.steps import asked, one_step, open_ruling, press, shown
from tests.browser.test_map import confirm, pin, token
from tests.browser.test_season import figure, march, save, the_books
from tests.campaign.time import war

SPOTS = {
    "Steppe": (0.1, 0.2),
    "Ford": (0.35, 0.5),
    "Moor": (0.6, 0.25),
    "Keep": (0.85, 0.55),
    "Vale": (0.55, 0.85),
}


@pytest.fixture
def realm(campaign):
    war.settle(campaign, day=1, period="week", period_days=7)
    war.set_wage(campaign, 1)
    store.replace(campaign, "map", cleaned(factories.picture()))
    realm = factories.Domain(campaign=campaign, name="Realm")
    for name, (x, y) in SPOTS.items():
        held = {"domain": realm, "defence": 2, "income": 500} if name == "Keep" else {}
        war.place(campaign, name, x=x, y=y, **held)
    war.host(campaign, "Horde", "Steppe", domain__name="Khanate")
    war.host(campaign, "Bandits", "Ford", domain__name="Outlaws")
    war.host(campaign, "Guard", "Keep", domain=realm)
    war.host(campaign, "Relief", "Vale", domain__name="Duchy")
    purses.pay(realm, 1000)
    return realm


def fight_until_they_surrender(page, beaten, **retreats):
    press(page, "Start the battle")
    asked(page).to_contain_text("Round 1")
    page.wait_for_load_state()
    with one_step(page):
        open_ruling(page, "A side surrenders").get_by_label(beaten).check()
        press(page, "Record it")
    press(page, "Go to the aftermath")
    for box in page.locator("[name^=captured-]").all():
        box.fill("10")
    for army, (place, days) in retreats.items():
        box = page.get_by_label(f"{army} ends up at")
        box.fill(place)
        page.locator(f"[name={box.get_attribute('name').replace('ends', 'days')}]").fill(days)
    press(page, "Post the losses")
    shown(page).to_contain_text("The losses are posted.")


def test_a_siege(desk, server, campaign, realm):
    home, start = f"{server.url}/c/{campaign.pk}/", campaign.postings.latest("pk").pk
    desk.goto(home)
    before = war.state(campaign), the_books(desk, home)[0]
    desk.goto(server.url + realm.get_absolute_url())
    desk.get_by_text("More", exact=True).click()
    press(desk, "Allies")
    desk.get_by_label("Duchy").check()
    save(desk)

    # Six actions: the token, three pins, the days, and Enter.
    desk.goto(home)
    token(desk, "Horde").click()
    for number, name in enumerate(("Ford", "Moor", "Keep"), 1):
        pin(desk, name).click()
        expect(desk.locator("form > .leg")).to_have_count(number)
    expect(desk.locator(".panel [name=days]")).to_be_focused()
    desk.keyboard.type("2 3 1")
    confirm(desk)
    figure(desk, "Horde", "Where").to_contain_text("Ford, 2 days, then 2 more stops")

    press(desk, "Let time pass")
    shown(desk).to_contain_text("meet at Ford")
    press(desk, "Stop and fight")
    shown(desk).not_to_contain_text("Defended by")  # a ford has no defences
    fight_until_they_surrender(desk, "Bandits")

    desk.goto(home)
    figure(desk, "Horde", "Where").to_contain_text("Moor, 3 days")
    press(desk, "Let time pass")
    shown(desk).to_contain_text("meet at Keep")
    press(desk, "Stop there")
    shown(desk).to_contain_text("A stand-off at Keep")
    press(desk, "Besiege Keep")
    save(desk, "Besiege it")
    march(desk, "Relief", "Keep", "9")

    press(desk, "Let time pass")
    shown(desk).to_contain_text("The siege of Keep has lasted 1 week")
    shown(desk).not_to_contain_text("takes its income")
    desk.locator("button.primary").click()
    expect(desk.locator(".map-marks")).to_contain_text("besieged 7 days")
    assert war.purse(realm) == 900

    press(desk, "Let time pass")
    press(desk, "Stop and fight")
    expect(desk.locator("[name=b-armies]:checked")).to_have_count(2)
    fight_until_they_surrender(desk, "Guard", Guard=("Moor", "4"), Relief=("Vale", "6"))
    desk.goto(home)
    figure(desk, "Guard", "Where").to_contain_text("Moor, 4 days")
    figure(desk, "Relief", "Where").to_contain_text("Vale, 6 days")
    shown(desk).not_to_contain_text("The siege of")

    # Earliest first, so that each takes all that rests on it.
    while first := campaign.postings.filter(pk__gt=start, stands=True).order_by("pk").first():
        desk.goto(f"{home}history/{first.pk}/take-back/")
        with desk.expect_navigation():
            desk.locator("button.primary").click()
    assert (war.state(campaign), the_books(desk, home)[0]) == before
