"""A war between battles travels in the campaign file, and its secrets stay with the referee."""

from fractions import Fraction

import pytest
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from campaign import ledger
from campaign.models import Army, Entry
from campaign.places import marches
from campaign.roster import purses
from tests import factories, table
from tests.campaign.time import war
from tests.secrecy.outputs import all_that_players_get
from tests.table import submit, text_of

SECRETS = ("Wolfden", "Batcave", "Farhaven", "Assassins", "Bribe", "987,654", "987654", "4,321")


@pytest.fixture
def waged(owner, campaign):
    calendar = {"calendar_kind": "own", "months": "Thaw 30, Feast 1", "today": "3 Thaw 871"}
    settings = {"era": "AR", "recovery_days": 20, "period": "week"}
    submit(owner, reverse("edit_calendar", args=[campaign.pk]), calendar | settings)
    campaign.refresh_from_db()
    war.set_wage(campaign, "1/3")
    home = factories.Domain(campaign=campaign, name="Home", players=True)
    war.place(campaign, "Wolfden", domain=home, hidden=True, income=4321, defence=2)
    war.place(campaign, "Batcave", hidden=True, x=0.25, y=0.5)
    ours, theirs = war.host(campaign, "Red", "Ash", domain=home), war.host(campaign, "Blue", "Elm")
    scouts = war.host(campaign, "Scouts", "Wolfden", domain=home)
    war.host(campaign, "Garrison", "Wolfden", domain=home)
    factories.unit_of(ours, 5, "Archers", wage=Fraction(7, 2))
    war.edit(owner, "commanders", ours, commander="Osric")
    purses.pay(home, 50)
    purses.pay(theirs.domain, 987_654, reason="Bribe")
    for day in (4, 30):
        campaign.reminders.create(day=day, text="Assassins")
    for army in (ours, theirs):
        war.send(army, "Wolfden", 3)
    war.send(scouts, "Batcave", 40)
    ledger.reverse(ledger.reverse(table.wait(campaign, 7)))
    marches.halt(scouts)
    battle = table.begin(campaign, ours, theirs, place="Wolfden")
    table.fight(battle, 20, 1)
    table.resolve(battle)
    typed = {"share-1": 50, "recovery_days": 9, "plunder": 777, "ends-1": "Farhaven", "days-1": 6}
    table.post_losses(battle, typed).update(shared=True)
    factories.correct(scouts.units.get(), 95, 5)
    return campaign


def told(client, campaign):
    pages = [
        client.get(reverse(n, args=[campaign.pk])) for n in ("home", "history", "domains", "places")
    ]
    return [text_of(page) for page in (*pages, war.preview(client, campaign, 60))]


def test_it_all_travels_in_the_campaign_file(owner, referee, waged):
    copy = restore(write(waged), referee)
    assert write(copy) == write(waged)
    owner.get(waged.get_absolute_url())  # shows the message that the last edit left
    assert told(owner, copy) == told(owner, waged)
    for campaign in (copy, waged):
        marches.march_on(Army.objects.get(campaign=campaign, name="Scouts"))
        war.let_pass(owner, campaign, 60)
    assert told(owner, copy) == told(owner, waged)
    war.take_time_back(owner, copy)
    assert (war.today(copy), war.today(waged)) == (8, 68)


def test_players_learn_no_hidden_place_nor_anothers_position_or_purse(owner, waged):
    for domain in (None, Army.objects.get(name="Red").domain):
        waged.links.create(domain=domain)
    known = " ".join(told(owner, waged))
    assert [secret for secret in SECRETS if secret not in known] == ["987654"]
    got = all_that_players_get(owner, waged)
    assert any("Scouts" in page for page in got.values())
    assert any("Blue" in page for page in got.values())
    assert [(s, address) for address, page in got.items() for s in SECRETS if s in page] == []


def test_correcting_a_battles_day_moves_its_recoveries(owner, waged):
    def due():
        return set(Entry.objects.exclude(due=None).values_list("due", flat=True))

    battle = waged.battles.get()
    assert due() == {battle.day + 9}
    submit(owner, battle.url("words"), {"day": waged.calendar.write(battle.day - 2)})
    assert due() == {battle.day + 7}


def test_passing_time_warns_while_an_armys_losses_are_not_posted(owner, campaign):
    def preview():
        return text_of(war.preview(owner, campaign, 7))

    table.begin(campaign, "30 levy", "30 levy")
    assert "not posted yet" not in preview()
    sides = war.host(campaign, "Red", "Ash"), war.host(campaign, "Blue", "Ash")
    battle = table.begin(campaign, *sides, title="The Ford")
    table.resolve(battle)
    assert "The losses of The Ford are not posted yet" in preview()
    table.post_losses(battle)
    assert "not posted yet" not in preview()
