"""Numbers that fall each day."""

from fractions import Fraction

import pytest

from battles.secrecy.stores import known_stores
from campaign import ledger
from campaign.columns import Columns
from campaign.ledger.amendments import shift
from campaign.ledger.left_alone import left_alone
from campaign.ledger.reversing import Reversal
from campaign.roster import musters
from campaign.time.due import falls_due
from campaign.time.passing import days_to_the_next_thing
from campaign.time.stores import Stores
from tests import factories
from tests.campaign.test_own_cells import fill
from tests.campaign.test_taking_back import take_back
from tests.campaign.time import war
from tests.table import rolled_back, submit, text_of, wait


class Host:
    """100 levy and 20 archers, who eat 1 and 2.5 each, and so 150 a day, out of 1,000."""

    def __init__(self, campaign):
        war.settle(campaign, day=1)
        self.campaign = campaign
        self.army = factories.army_of(campaign, {"Levy": 100, "Archers": 20}, name="Host")
        self.levy, self.archers = self.army.units.order_by("pk")
        self.eats = factories.column(campaign, "Eats", "type", total="head")
        fill(self.levy.type, self.eats, "1")
        fill(self.archers.type, self.eats, "2.5")
        self.food = factories.column(campaign, "Food", "army", falls_by=self.eats.key, players=True)
        fill(self.army, self.food, "1,000")

    def left(self, holder=None, column=None):
        holder = holder or self.army
        holder.refresh_from_db()
        return holder.own[(column or self.food).key]

    def shortages(self):
        return [(n.day, n.text) for n in falls_due(self.campaign, 99) if n.kind == "shortage"]

    def known(self):
        (store,) = known_stores(Stores(self.campaign, Columns(self.campaign.pk)).everywhere())
        return store.held, store.runs_out(self.campaign.today)


@pytest.fixture
def host(campaign):
    return Host(campaign)


def test_it_falls_by_a_total_and_running_out_falls_due(campaign, host):
    assert host.shortages() == [(8, "Host will run out of Food")]
    assert days_to_the_next_thing(campaign) == 7
    wait(campaign, 6)
    assert (host.left(), len(host.shortages())) == ("100", 1)
    wait(campaign, 6)
    assert (host.left(), host.shortages()) == ("0", [])


def test_time_can_stop_where_it_runs_out(owner, campaign, host):
    page = war.preview(owner, campaign, 20)
    assert "Host will run out of Food Stop there" in text_of(page)
    assert "fight" not in text_of(page)
    submit(owner, page.request["PATH_INFO"] + "?days=20", {"stop": "0"})
    campaign.refresh_from_db()
    assert (campaign.day, host.left()) == (8, "0")


def test_the_wounded_eat_too(campaign, host):
    factories.correct(host.levy, 60, 30)
    wait(campaign, 1)
    assert host.left() == "860"


@pytest.mark.parametrize("spans", [(7,), (1, 6), (2, 2, 3), (1,) * 7])
def test_those_who_leave_stop_eating_however_the_days_are_split(campaign, host, spans):
    musters.give_notice(host.archers, 3)
    assert [day for day, _ in host.shortages()] == [10]
    for days in spans:
        wait(campaign, days)
    assert host.left() == "200"


@pytest.mark.parametrize("spans", [(5,), (2, 3), (4, 1)])
def test_a_place_feeds_its_holders_armies_from_the_day_they_come(campaign, host, spans):
    keep = war.place(campaign, "Keep", domain=host.army.domain)
    grain = factories.column(campaign, "Grain", "place", falls=10, falls_by=host.eats.key)
    fill(keep, grain, "900")
    war.send(war.host(campaign, "Horde", "Steppe"), "Keep")
    war.send(host.army, "Keep", 3)
    for days in spans:
        wait(campaign, days)
    assert host.left(keep, grain) == "550"


def test_what_was_used_since_is_kept_when_an_edit_is_taken_back(owner, campaign, host):
    mistyped = fill(host.army, host.food, "100")
    wait(campaign, 2)
    wait(campaign, 2)
    assert host.left() == "0"
    with rolled_back():
        assert list(left_alone(Reversal(mistyped))) == []
    take_back(owner, mistyped)
    assert host.left() == "400"
    take_back(owner, campaign.postings.latest("pk"))
    assert host.left() == "0"


def test_a_resupply_outlasts_the_time_before_it_and_a_count_is_left_alone(owner, campaign, host):
    wait(campaign, 2)
    days = campaign.postings.latest("pk")
    host.left()
    ledger.post(campaign, "revise", [shift(host.army, host.food.key, Fraction(50))])
    with rolled_back():
        take_back(owner, days)
        assert host.left() == "1,050"
    fill(host.army, host.food, "5")
    take_back(owner, days)
    assert host.left() == "5"


def test_players_know_nothing_of_what_hidden_troops_use(campaign, host):
    ledger.post(campaign, "revise", ledger.changes_to(host.archers, hidden=True))
    wait(campaign, 4)
    assert (host.left(), host.known()) == ("400", (600, 11))
    fill(host.army, host.food, "300")
    assert host.known() == (300, 8)
