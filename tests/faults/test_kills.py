"""The server is killed at random moments, while requests follow each other without a pause."""

from contextlib import suppress
from http.client import HTTPException
from random import Random
from threading import Timer

from battles.backup.write import write
from battles.models import Battle
from battles.replay.record import Record
from campaign.models import Campaign
from tests import factories, table
from tests.servers import Server, Visitor
from tests.table import check_battles

KILLS = 4


def killed_during(session, request):
    """After each kill, how many requests were confirmed since the one before."""
    chance = Random(3)
    for _ in range(KILLS):
        with Server() as server:
            visitor, confirmed = Visitor(server, session), 1
            assert request(visitor).status == 302
            Timer(chance.uniform(0.05, 0.4), server.process.kill).start()
            with suppress(OSError, HTTPException):
                while True:
                    assert request(visitor).status == 302
                    confirmed += 1
        yield confirmed


def revision(battle):
    battle.refresh_from_db()
    return battle.revision


def test_play(session, campaign):
    battle, rounds = table.begin(campaign, "10 levy", "10 levy"), 0

    def fight(visitor):
        typed = {"revision": revision(battle), "d20-0": 10, "d20-1": 11}
        return visitor.post(battle.url("answer"), typed)

    for confirmed in killed_during(session, fight):
        before, rounds = rounds, Record(battle).state.rounds
        assert rounds - before in (confirmed, confirmed + 1)
        assert revision(battle) == rounds


def test_aftermath(session, campaign):
    armies = [factories.army_of(campaign, {"Levy": 100, "Archers": 100}) for _ in "ab"]
    battle = table.begin(campaign, *armies)
    table.fight(battle, 20, 1)
    table.answer(battle, {"casualties-0": 5, "casualties-1": 10})
    form, seen = table.aftermath_data(battle).dict(), battle.revision

    def post_or_take_back(visitor):
        typed = form | {"revision": revision(battle)}
        return visitor.post(
            battle.url("aftermath" if battle.status == "decided" else "take_back"), typed
        )

    for confirmed in killed_during(session, post_or_take_back):
        before, seen = seen, revision(battle)
        assert seen - before in (confirmed, confirmed + 1)
        expected = {"posted": [[95, 95], [10, 10]], "decided": [[100, 100]] * 2}[battle.status]
        assert list(map(table.heads, armies)) == expected
        check_battles(campaign)


def test_restore(session, sample):
    file, campaigns = write(sample), 1
    for confirmed in killed_during(session, lambda visitor: visitor.upload("/restore/", "c", file)):
        before, campaigns = campaigns, Campaign.objects.count()
        assert campaigns - before in (confirmed, confirmed + 1)
        assert Battle.objects.count() == 3 * campaigns
        assert write(Campaign.objects.latest("pk")) == file
