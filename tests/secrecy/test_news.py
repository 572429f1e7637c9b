"""News that takes days to arrive, and what becomes of it when time is taken back."""

import pytest
from django.test import Client
from django.urls import reverse

from battles.secrecy.sharing import Sharing, share
from campaign import ledger, links
from campaign.messages import dealing
from campaign.models import Message
from tests import factories, table
from tests.campaign.time.war import (
    address,
    confirm,
    host,
    let_pass,
    place,
    preview,
    send,
    settle,
    take_time_back,
    today,
)
from tests.secrecy.scenes import SECRET
from tests.table import form_data, submit, text_of


@pytest.fixture
def armies(campaign):
    settle(campaign, day=5, takes_orders=True)
    place(campaign, "Ford")
    return [host(campaign, name, domain__players=True) for name in ("Red", "Blue", "Green")]


@pytest.fixture
def battle(campaign, armies):
    battle = table.begin(campaign, *armies[:2])
    share(battle, Sharing(shared=False))
    return battle


def heard(army):
    link = links.make(army.campaign, army.domain)
    return text_of(Client().get(link.get_absolute_url() + "sightings/"))


def knowing(battle, armies):
    battle.refresh_from_db()
    return [army.name for army in armies if battle.is_known_to(army.domain.key)]


def send_news(owner, battle, army, days):
    submit(owner, battle.url("share_battle"), {f"news-{army.domain_id}": days})


def test_a_sighting_arrives_late_with_its_true_age(owner, campaign, armies):
    red = armies[0]
    typed = {"words": "Wolves", "domain": red.domain_id, "days": 3}
    submit(owner, reverse("add_sighting", args=[campaign.pk]), typed)
    table.wait(campaign, 2)
    editing = address("edit_sighting", campaign.sightings.get())
    submit(owner, editing, {"words": "Grey wolves"})
    assert "wolves" not in heard(red)
    table.wait(campaign, 1)
    assert "3 days ago Grey wolves" in heard(red)
    assert "1 piece of news that has arrived will be on its way" in take_time_back(owner, campaign)
    assert "wolves" not in heard(red)
    submit(owner, editing, {"days": "", "domain": armies[1].domain_id})
    assert ["wolves" in heard(each) for each in armies] == [False, True, False]
    assert Message.objects.get().reader == armies[1].domain
    submit(owner, editing, {"remove": ""})
    assert (Message.objects.count(), campaign.sightings.count()) == (0, 0)


@pytest.mark.parametrize("on", [True, False])
def test_one_told_at_once_is_news_only_where_orders_are_taken(owner, campaign, on):
    settle(campaign, takes_orders=on)
    adding = reverse("add_sighting", args=[campaign.pk])
    assert ("days" in form_data(owner.get(adding))) == on
    submit(owner, adding, {"words": "Wolves"})
    assert Message.objects.delivered(campaign.today).count() == on


def test_a_private_battle_reaches_one_domain_and_is_taken_back(owner, campaign, armies, battle):
    send_news(owner, battle, armies[2], 7)
    table.wait(campaign, 6)
    assert knowing(battle, armies) == []
    shown, passing = battle.shown, table.wait(campaign, 1)
    assert (knowing(battle, armies), battle.shown) == (["Green"], shown)
    page = text_of(owner.get(address("take_back_posting", passing)))
    assert "will be on its way again" in page
    undone = ledger.reverse(passing)
    assert (knowing(battle, armies), battle.sharing) == ([], "private")
    ledger.reverse(undone)
    assert knowing(battle, armies) == ["Green"]


def test_news_of_a_battle_is_as_old_as_the_battle(owner, campaign, armies, battle):
    table.wait(campaign, 2)
    send_news(owner, battle, armies[2], 3)
    table.wait(campaign, 3)
    link = links.make(campaign, armies[2].domain)
    read = text_of(Client().get(reverse("player_orders", args=[link.token])))
    assert "Day 5, 5 days ago · Reached you Day 10" in read


def test_telling_one_more_changes_nothing_for_others(owner, campaign, armies, battle):
    share(battle, Sharing(shared=True))
    before = battle.shown, battle.changed
    send_news(owner, battle, armies[2], 1)
    passing = table.wait(campaign, 1)
    assert (len(knowing(battle, armies)), battle.shown, battle.changed) == (3, *before)
    ledger.reverse(passing)
    assert knowing(battle, armies) == ["Red", "Blue"]


def test_the_referees_later_choice_wins(owner, campaign, armies, battle):
    _, blue, green = armies
    send_news(owner, battle, green, 1)
    send_news(owner, battle, blue, 3)
    passing = table.wait(campaign, 1)
    submit(owner, battle.url("share_battle"), {"known_to": []})
    ledger.reverse(ledger.reverse(passing))
    later = table.wait(campaign, 2)
    assert knowing(battle, armies) == ["Blue"]
    share(battle, Sharing(shared=True))  # as when its losses are posted
    assert knowing(battle, armies) == ["Red", "Blue"]
    ledger.reverse(later)
    assert knowing(battle, armies) == ["Red", "Blue"]


@pytest.mark.parametrize("how", ["cleared", "made private"])
def test_news_of_a_battle_can_be_called_back(owner, campaign, armies, battle, how):
    share(battle, Sharing(shared=True))
    send_news(owner, battle, armies[2], 2)
    if how == "cleared":
        send_news(owner, battle, armies[2], "")
    else:
        owner.post(battle.url("switch_sharing"), {"to": "private"})
    table.wait(campaign, 2)
    assert "Green" not in knowing(battle, armies)


def test_an_older_letter_that_was_sent_on_since_keeps_its_days_too(campaign, armies):
    letter = campaign.messages.create(kind="letter", day=5, reader=armies[0].domain, words="Come")
    passing = table.wait(campaign, 7)
    dealing.send_on(letter, 3, "Blue", "Come")
    undone = ledger.reverse(passing)
    assert campaign.messages.values_list("day", "arrives").get() == (5, 8)
    ledger.reverse(undone)
    assert campaign.messages.values_list("day", "arrives").get() == (5, 15)


def test_what_was_written_since_keeps_its_days_on_the_road(campaign, armies):
    def write(kind, day, arrives, **more):
        campaign.messages.create(kind=kind, day=day, arrives=arrives, words="Come", **more)

    def days():
        return list(campaign.messages.order_by("pk").values_list("day", "arrives"))

    write("letter", 5, 9, state="sent")
    passing = table.wait(campaign, 7)
    dealing.let_read(campaign.messages.get(), armies[2].domain, "Red", 4)
    write("letter", 12, 15, state="sent")
    write("order", 12, None, by_players=True)
    write("order", 12, 20)
    before, undone = days(), ledger.reverse(passing)
    assert days() == [(5, 9), (5, 9), (5, 8), (5, None), (5, 20)]
    ledger.reverse(undone)
    assert days() == before


def boxes(page, ending):
    return {name: value for name, value in form_data(page).items() if name.endswith(ending)}


def tick(page, onlooker, seen, **typed):
    (name,) = boxes(page, f"-{onlooker.domain_id}-{seen.pk}-words")
    return {name.replace("words", box): value for box, value in ({"tell": "on"} | typed).items()}


@pytest.fixture
def meeting(campaign, armies):
    """On day 7, Red comes upon an army that is hidden, as are most of its heads."""
    red, lurker = armies[0], host(campaign, SECRET, "Ford", hidden=True)
    factories.unit_of(lurker, 900, hidden=True)
    send(red, "Birch")
    send(red, "Ford", 2)
    return red, lurker


def test_a_meeting_offers_a_sighting_that_names_no_secret(owner, campaign, meeting):
    page = preview(owner, campaign, 7)
    assert (list(boxes(page, "-words").values()), boxes(page, "-tell")) == (["An army"], {})
    refused = confirm(owner, page, tick(page, *meeting, words="Spears", days="soon"))
    assert (today(campaign), list(boxes(refused, "-words").values())) == (5, ["Spears"])
    confirm(owner, page, tick(page, *meeting, days=3))
    seen = campaign.sightings.get()
    assert (seen.day, seen.message.arrives, seen.domain) == (7, 10, meeting[0].domain)
    assert "5 days ago · Ford An army About 100 strong" in heard(meeting[0])


def test_it_is_saved_only_if_ticked_and_time_gets_that_far(owner, campaign, armies, meeting):
    host(campaign, "Bandits", "Moor")
    send(armies[1], "Birch")
    send(armies[1], "Moor", 1)
    page = preview(owner, campaign, 7)
    confirm(owner, page, tick(page, *meeting) | {"stop": "1"})
    assert today(campaign) == 6
    let_pass(owner, campaign, 7)
    assert (today(campaign), campaign.sightings.count()) == (13, 0)


def test_nothing_is_offered_unless_orders_are_taken(owner, campaign, meeting):
    settle(campaign, takes_orders=False)
    assert not boxes(preview(owner, campaign, 7), "-words")


def test_a_siege_is_offered_to_those_behind_the_walls(owner, campaign, armies):
    red, blue, _ = armies
    keep = place(campaign, "Keep", domain=blue.domain)
    send(red, "Keep")
    besieging = address("besiege", keep)
    submit(owner, besieging, tick(owner.get(besieging), blue, red))
    assert ["today · Keep Red" in heard(each) for each in armies] == [False, True, False]
