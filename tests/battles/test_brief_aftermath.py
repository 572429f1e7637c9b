"""Posting from the battle page, and the share of wounded that a campaign remembers."""

import pytest

from battles.backup.restore import restore
from battles.backup.write import write
from battles.play import aftermath, steps
from campaign import ledger
from campaign.models import Entry
from rules.state import Decided
from tests import factories, table
from tests.battles.test_aftermath import decided
from tests.campaign.time import war
from tests.table import form_data, heads, text_of


@pytest.fixture
def hosts(campaign):
    return war.host(campaign, "Red"), war.host(campaign, "Blue")


def brief(client, battle):
    return client.get(battle.url("aftermath_brief"), {"revision": battle.revision})


def post(client, battle, page):
    return text_of(client.post(battle.url("aftermath"), form_data(page).dict(), follow=True))


def test_it_posts_what_it_shows_and_only_once(owner, campaign, hosts):
    war.settle(campaign, wounded_share=25)
    osric = factories.Character(army=hosts[0], name="Osric", dodge=9)
    battle = decided(*hosts)
    page = brief(owner, battle)
    assert (
        "Red Loses: 24 levyOf them wounded: 6 levyOsric: captured"
        f"Its captives are held by {hosts[1].domain} Blue Loses: 8 levyOf them wounded: 2 levy"
    ).replace(" ", "") in text_of(page).replace(" ", "")
    assert "The losses are posted." in post(owner, battle, page)
    assert "saved already" in post(owner, battle, page)
    assert [war.numbers(army) for army in hosts] == [[(76, 6)], [(92, 2)]]
    osric.refresh_from_db()
    assert (osric.status, osric.captor) == ("captive", hosts[1].domain)


def test_a_retreat_and_a_place_changing_hands_are_shown(owner, campaign):
    red = war.host(campaign, "Red", "Ash")
    fort = war.place(campaign, "Wolfden", domain=red.domain)
    war.send(red, "Wolfden")
    blue = war.host(campaign, "Blue", "Elm")
    battle = decided(red, blue, place="Wolfden")
    page = brief(owner, battle)
    for line in ("Red will be at Ash", "Blue will be at Wolfden", f"passes to {blue.domain}"):
        assert line in text_of(page)
    post(owner, battle, page)
    fort.refresh_from_db()
    assert (war.where(red), war.where(blue), fort.domain) == ("Ash", "Wolfden", blue.domain)


def lose_ten(army):
    ledger.post(army.campaign, "muster", [Entry(unit=army.units.get(), heads=-10)])


@pytest.mark.parametrize(
    "why", ["who holds the captives", "shrunk", "No saves", "Enter the", "taken back", "ends up"]
)
def test_what_needs_a_decision_goes_to_the_aftermath(owner, campaign, hosts, why):
    if why == "who holds the captives":
        battle = decided(hosts[0], "100 levy", a_characters="Osric 9")
    elif why == "No saves":
        battle = table.begin(campaign, *hosts, system="attrition", a_characters="Osric")
        table.rule(battle, Decided(1, "retreat"))
    elif why == "Enter the":
        battle = table.begin(campaign, *hosts, mode="paper")
        table.answer(battle, {"victor": 0, "ending": "retreat"})
    elif why == "ends up":
        war.send(hosts[0], "Ash")
        battle = decided(*hosts, place="Ash")
    elif why == "shrunk":
        battle = decided(*hosts)
        lose_ten(hosts[0])
    else:
        battle = table.post_losses(decided(*hosts))
        aftermath.take_back(battle, battle.revision)
    page = brief(owner, battle)
    assert why in text_of(page)
    assert "<form" not in page.text


def test_what_has_changed_since_it_was_shown_stops_it(owner, hosts):
    battle = decided(*hosts)
    page = brief(owner, battle)
    lose_ten(hosts[0])
    assert "A roster has shrunk" in post(owner, battle, page)
    steps.undo(battle, battle.revision)
    assert not brief(owner, battle).content
    table.answer(battle, {"casualties-0": 24, "casualties-1": 8})
    assert "has moved on" in post(owner, battle, page)
    assert [heads(army) for army in hosts] == [[90], [100]]


@pytest.mark.parametrize(
    ("usual", "shares", "mode", "then"),
    [
        (None, ("", 30), "battle", 30),
        (30, (0, 30), "battle", 30),
        (30, (50, 50), "battle", 50),
        (30, ("", ""), "battle", None),
        (30, (50, 50), "rehearsal", 30),
    ],
)
def test_the_usual_share_of_wounded_is_remembered(referee, campaign, usual, shares, mode, then):
    war.settle(campaign, wounded_share=usual)
    battle = decided("100 levy", "100 levy", campaign, mode=mode)
    table.post_losses(battle, {"share-0": shares[0], "share-1": shares[1]})
    campaign.refresh_from_db()
    offered = table.aftermath_data(decided("100 levy", "100 levy", campaign))
    assert offered["share-0"] == offered["share-1"] == str(then or "")
    assert restore(write(campaign), referee).wounded_share == then


def test_an_old_battle_posted_again_keeps_its_share_to_itself(campaign, hosts):
    battle = table.post_losses(decided(*hosts))
    war.settle(campaign, wounded_share=50)
    aftermath.take_back(battle, battle.revision)
    table.post_losses(battle)
    campaign.refresh_from_db()
    assert (campaign.wounded_share, war.numbers(hosts[0])) == (50, [(76, 0)])
