"""A month between rivals, in which no phone is sent what its domain has not been told."""

import pytest
from playwright.sync_api import expect

from campaign.models import Army
from campaign.pictures import store
from campaign.pictures.cleaning import cleaned
from tests import factories
from tests.browser.phones import Phone
from tests.browser.steps import asked, one_step, open_ruling, press, send, shown
from tests.browser.test_season import save
from tests.campaign.time import war

SPOTS = {"Wendbury": (0.15, 0.7), "Norhold": (0.85, 0.2), "Ford": (0.5, 0.5), "Fane": (0.8, 0.8)}


@pytest.fixture
def links(campaign):
    war.settle(campaign, day=1)
    store.replace(campaign, "map", cleaned(factories.picture()))
    campaign.pictures.update(shared=True)
    for name, (x, y) in SPOTS.items():
        war.place(campaign, name, x=x, y=y)
    wend, norland, abbey = (
        factories.Domain(campaign=campaign, name=name, players=True)
        for name in ("Wend", "Norland", "Abbey")
    )
    war.host(campaign, "Host", "Wendbury", domain=wend)
    war.host(campaign, "Nightwolves", "Norhold", domain=norland, hidden=(norland.key,))
    return [campaign.links.create(domain=each) for each in (wend, norland, abbey)]


@pytest.fixture
def pick_up(new_context, server):
    phones = []

    def phone_on(link):
        context = new_context(viewport={"width": 390, "height": 800})
        phones.append(Phone(context, server, link))
        return phones[-1]

    yield phone_on
    for phone in phones:
        phone.page.context.unroute_all(behavior="ignoreErrors")
        phone.page.goto("about:blank")


def waiting(desk, words):
    return desk.locator(".desk > li", has_text=words)


def carry_out(desk, words, days):
    press(waiting(desk, words), "Carry out")
    save(desk, "March", days=days)


def let_pass(desk, home, days):
    desk.goto(f"{home}time/?days={days}")
    with desk.expect_navigation():
        desk.locator("button.primary").click()
    shown(desk).to_contain_text("It is now")


def fight(desk, title):
    desk.locator("[name=title]").fill(title)
    press(desk, "Start the battle")
    asked(desk).to_contain_text("Round 1")
    desk.wait_for_load_state()
    with one_step(desk):
        open_ruling(desk, "A side surrenders").get_by_label("Host").check()
        press(desk, "Record it")
    press(desk, "Go to the aftermath")
    for box in desk.locator("[name^=captured-]").all():
        box.fill("10")
    press(desk, "Post the losses")
    shown(desk).to_contain_text("The losses are posted.")


def test_a_month_between_rivals(desk, server, campaign, links, pick_up):
    home = server.url + campaign.get_absolute_url()
    desk.goto(home + "share/")
    send(desk, "Take orders and letters")
    wend, norland, abbey = phones = [pick_up(link) for link in links]
    told = {}

    def only_these_know(**secrets):
        """Holds for every secret so far. Those who are named must have had it, too."""
        told.update(secrets)
        for phone in phones:
            sent = phone.everything().casefold()
            had = {word for word in told if word in sent}
            assert had == {word for word, who in told.items() if phone in who}, phone.name

    # Day 1. Wend marches to the Abbey's aid, and writes to say so.
    wend.order("Host", ["Ford", "Fane"], "Muffle the drums.")
    wend.letter("Abbey", "We cross the ford by candlemas.")
    wend.ready()
    only_these_know(muffle=[wend], candlemas=[wend], nightwolves=[norland])
    desk.goto(home)
    shown(desk).to_contain_text("Ready: Wend. Not yet: Abbey, Norland.")
    carry_out(desk, "Muffle", "12 4")
    waiting(desk, "candlemas").get_by_text("More", exact=True).click()
    press(desk, "Let a third domain read it")
    desk.get_by_label("They keep it").check()
    save(desk, "Let them read it", days="3")
    only_these_know(intercepted=[])
    wend.entry("Muffle").to_contain_text("Carried out")
    wend.entry("candlemas").to_contain_text("Sent")

    # Day 4. Norland has the letter, and lays its ambush.
    let_pass(desk, home, 2)
    only_these_know()
    let_pass(desk, home, 1)
    only_these_know(candlemas=[wend, norland], intercepted=[norland])
    norland.entry("candlemas").to_contain_text("An intercepted letter from Wend to Abbey")
    norland.order("Nightwolves", ["Ford"], "Lie low in the bulrushes.")
    desk.goto(home)
    press(waiting(desk, "bulrushes"), "Reply")
    save(desk, "Reply", reply="A heron is watching.")
    carry_out(desk, "bulrushes", "2")
    let_pass(desk, home, 7)
    only_these_know(bulrushes=[norland], heron=[norland])

    # Day 13. Wend is told of what it meets, but not who they are.
    desk.goto(home + "time/?days=7")
    offer = desk.locator(".offered", has_text="Tell Wend of Nightwolves")
    offer.get_by_role("checkbox").check()
    offer.get_by_label("What they hear").fill("Spears among the willows")
    only_these_know(willows=[])
    press(desk, "Stop and fight")
    fight(desk, "Bloodwater")
    only_these_know(willows=[wend], bloodwater=[])
    battle = campaign.battles.get()
    desk.goto(server.url + battle.url("share_battle"))
    for domain in ("Wend", "Norland"):
        desk.locator("#id_known_to").get_by_label(domain).check()
    desk.get_by_label("Days until Abbey hears of it").fill("7")
    send(desk, "Save")
    only_these_know(bloodwater=[wend, norland], **{battle.slug.casefold(): [wend, norland]})

    # Day 20. The Abbey hears of it, a week late.
    let_pass(desk, home, 6)
    only_these_know()
    let_pass(desk, home, 1)
    only_these_know(bloodwater=phones, **{battle.slug.casefold(): phones})
    abbey.entry("Bloodwater").to_contain_text("Day 13, 7 days ago")

    # The letter never comes, and its writers never learn why.
    let_pass(desk, home, 11)
    only_these_know()
    wend.entry("candlemas").to_contain_text("Sent")
    expect(wend.page.locator(".readiness")).to_contain_text("Day 31")
    assert war.where(Army.objects.get(name="Nightwolves")) == "Ford"
