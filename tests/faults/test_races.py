"""Twenty requests at once, shared between two processes on one database."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.urls import reverse

from battles.models import Battle
from battles.replay.record import Record
from campaign.models.campaigns import new_token
from tests import factories, table
from tests.servers import Server, Visitor

AT_ONCE = 20


@pytest.fixture(scope="module")
def servers(django_db_setup):
    with Server() as first, Server() as second:
        yield first, second
    assert first.errors.read_text() + second.errors.read_text() == ""


@pytest.fixture
def race(servers, session):
    def run(requests):
        start = Barrier(len(requests))

        def send(number):
            visitor = Visitor(servers[number % 2], session)
            start.wait()
            return visitor.post(*requests[number]).status

        with ThreadPoolExecutor(len(requests)) as pool:
            statuses = list(pool.map(send, range(len(requests))))
        assert set(statuses) <= {200, 302}
        return statuses

    return run


@pytest.fixture
def army(session, campaign):
    return factories.army_of(campaign, {"Levy": 100})


def decided(army, percent):
    battle = table.begin(army.campaign, army, "100 levy")
    table.fight(battle, 20, 1)
    table.answer(battle, {"casualties-0": percent, "casualties-1": 1})
    return battle


def test_one_set_up_starts_one_battle(race, army):
    data = table.setup_data(army.campaign, army, "100 levy", once=new_token())
    race([(reverse("set_up", args=[army.campaign_id]), data)] * AT_ONCE)
    assert Battle.objects.count() == 1


def test_one_step_is_played_once(race, army):
    battle = table.begin(army.campaign, army, "100 levy")
    race([(battle.url("answer"), {"revision": 0, "d20-0": 10, "d20-1": 11})] * AT_ONCE)
    assert Record(battle).state.rounds == 1


def test_one_aftermath_is_posted_once_and_taken_back_once(race, army):
    battle = decided(army, 6)
    race([(battle.url("aftermath"), table.aftermath_data(battle))] * AT_ONCE)
    assert table.heads(army) == [94]
    race([(battle.url("take_back"), {"revision": battle.revision + 1})] * AT_ONCE)
    assert table.heads(army) == [100]


def test_an_undo_and_an_aftermath_cannot_both_win(race, army):
    battle = decided(army, 6)
    undo = battle.url("undo"), {"revision": battle.revision}
    race([undo, undo, *[(battle.url("aftermath"), table.aftermath_data(battle))] * 2] * 5)
    battle.refresh_from_db()
    assert (battle.status, table.heads(army)) in (("posted", [94]), ("open", [100]))


def test_a_roster_is_never_overdrawn(race, army):
    address, typed = army.get_absolute_url(), {f"heads-{army.units.get().pk}": "-30", "seen": "{}"}
    statuses = race([(address, typed | {"once": new_token()}) for _ in range(AT_ONCE)])
    assert (statuses.count(302), table.heads(army)) == (3, [10])
