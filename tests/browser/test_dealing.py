"""How many actions orders and letters take the referee, from the home page."""

import pytest
from playwright.sync_api import expect

from campaign.messages import writing
from campaign.models import Army, Message
from tests import factories
from tests.browser.steps import press, send, shown
from tests.browser.test_actions import COUNT, actions
from tests.campaign.time import war


@pytest.fixture
def armies(campaign):
    war.settle(campaign, day=1, takes_orders=True)
    domains = [factories.Domain(campaign=campaign, name=f"Realm {n}") for n in range(6)]
    for domain in domains:
        campaign.links.create(domain=domain)
    return [war.host(campaign, f"Host {n}", f"Seat {n}", domain=d) for n, d in enumerate(domains)]


@pytest.fixture
def go_home(desk, server, campaign):
    desk.add_init_script(COUNT)
    return lambda: desk.goto(server.url + campaign.get_absolute_url())


def enter(page):
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_week_for_six_domains_takes_fourteen(desk, go_home, campaign, armies):
    for n, army in enumerate(armies):
        route = [war.place(campaign, f"{name} {n}") for name in ("Ford", "Goal")]
        writing.write(army.domain, writing.Draft("Light no fires.", army, route))
    go_home()
    for _ in armies:
        press(desk, "Carry out")
        expect(desk.locator(".panel [name=days]")).to_be_focused()
        desk.keyboard.type("2 3")  # no road is remembered yet
        enter(desk)
    shown(desk).to_contain_text("No orders are waiting")
    send(desk, "Let time pass")
    send(desk, "Go on to Day 8")
    assert [war.where(army) for army in Army.objects.order_by("pk")] == [
        f"Goal {n}" for n in range(6)
    ]
    assert actions(desk) == 14


def test_a_delayed_letter_takes_four(desk, go_home, armies):
    go_home()
    press(desk, "Write to Realm 3")
    expect(desk.locator(".panel [name=words]")).to_be_focused()
    desk.keyboard.type("Beware the ford.")
    for typed in ("A friend", "5"):
        desk.keyboard.press("Tab")
        desk.keyboard.type(typed)
    enter(desk)
    shown(desk).to_contain_text("The letter reaches Realm 3 in 5 days.")
    assert (Message.objects.get().signed, actions(desk)) == ("A friend", 4)


def test_sending_a_letter_on_takes_two(desk, go_home, armies):
    writing.write(armies[0].domain, writing.Draft("Let us talk.", reader=armies[1].domain))
    go_home()
    desk.get_by_label("Arrives in").click()
    desk.keyboard.type("4")
    enter(desk)
    assert (Message.objects.get().arrives, actions(desk)) == (5, 2)


def test_an_order_that_changes_under_the_list_is_shown_anew(desk, go_home, armies):
    order = writing.write(armies[0].domain, writing.Draft("Hold."))
    go_home()
    writing.change(order.sender, order.key, writing.Draft("Flee."))
    desk.get_by_text("More", exact=True).click()
    press(desk, "Mark it done")
    expect(desk.locator(".panel")).to_contain_text("nothing was done")
    expect(desk.locator(".panel")).to_contain_text("Flee.")
    with desk.expect_navigation():
        desk.locator(".panel .primary").click()
    assert Message.objects.get().state == "done"
