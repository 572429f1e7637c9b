"""The preview of a payday follows what is typed and ticked in it."""

from playwright.sync_api import expect

from campaign.roster import purses
from tests.browser.steps import send, shown
from tests.campaign.time.war import host, purse, set_wage, settle


def test_the_purse_follows_the_boxes(desk, server, campaign):
    settle(campaign, day=1, period="week", period_days=7)
    domain = host(campaign, "Red").domain
    set_wage(campaign, 2)
    purses.pay(domain, 250)
    desk.goto(f"{server.url}/c/{campaign.pk}/time/?days=7")
    desk.locator(f"[name=wages-{domain.pk}-8]").fill("300")
    shown(desk).to_contain_text("That leaves it 50 gp in arrears.")
    tick = desk.get_by_label("Pay what there is")
    tick.check()
    shown(desk).to_contain_text("It pays 250 gp instead. That leaves 0 gp in its purse.")
    expect(tick).to_be_focused()
    send(desk, "Go on to Day 8")
    assert purse(domain) == 0
