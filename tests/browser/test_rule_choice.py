"""The set-up page's boxes come and go with its rules."""

from playwright.sync_api import expect

from battles.models import Battle
from battles.replay.record import Record
from campaign.models import Campaign
from tests import factories
from tests.browser.steps import press, send


def test_a_campaign_of_another_game_is_asked_only_what_it_needs(desk, server):
    desk.goto(server.url)
    desk.get_by_label("Name", exact=True).fill("Thar")
    expect(desk.get_by_label("The game’s name")).to_be_hidden()
    desk.get_by_label("Another game").check()
    desk.get_by_label("The game’s name").fill("Banners")
    send(desk, "Start it")
    factories.column(Campaign.objects.get(), "Rating", "type", total="unit")
    press(desk, "New battle")
    desk.get_by_label("Strength is").select_option(label="Rating, for each unit")
    for nth, (troops, rating) in enumerate((("elves", "6"), ("ogres", "4"))):
        desk.get_by_label("A typed list").nth(nth).fill(f"30 {troops}")
        desk.get_by_label(f"Rating of {troops}").fill(rating)
    expect(desk.locator("#balance")).to_contain_text("1.5 : 1")
    expect(desk.get_by_role("radio")).to_have_count(0)
    send(desk, "Start the battle")
    setup = Record(Battle.objects.get()).setup
    assert (setup.system, setup.game, setup.measure) == ("other", "Banners", "Rating")


def test_paper_offers_other_rules_and_the_usual_ones_come_back(desk, server, campaign):
    desk.goto(f"{server.url}/c/{campaign.pk}/battles/new/")
    for nth in (0, 1):
        desk.get_by_label("A typed list").nth(nth).fill("30 levy")
    desk.get_by_label("This is").select_option("paper")
    desk.locator("[name=system][value=other]").check()
    expect(desk.get_by_label("The game’s name")).to_be_visible()
    for words in ("The odds", "Fort and other advantages", "Start and play to the end"):
        expect(desk.locator("main").get_by_text(words)).to_have_count(0)
    desk.get_by_label("This is").select_option("battle")
    desk.get_by_label("12d20", exact=True).check()
    expect(desk.locator("#odds")).to_contain_text("50%")
    expect(desk.locator("[name=system]")).to_have_count(2)
    send(desk, "Start and play to the end")
    assert Battle.objects.get().status == "decided"
