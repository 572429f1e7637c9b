"""What downloads restores, and a file is checked before anyone has to wait for it."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.urls import reverse

from battles.backup.restore import check, restore
from battles.backup.write import write
from battles.models import Battle
from battles.views import backups
from campaign import referees
from campaign.models import Campaign, Unit
from tests import factories, table
from tests.battles.test_backup import changed, upload
from tests.table import text_of


def test_one_limit_holds_for_downloading_and_restoring(owner, sample, settings):
    address = reverse("download_campaign", args=[sample.pk])
    settings.MAX_CAMPAIGN_BYTES = len(write(sample))
    assert upload(owner, file := owner.get(address).content).status_code == 302
    settings.MAX_CAMPAIGN_BYTES -= 1
    assert "could not be restored" in text_of(owner.get(address, follow=True))
    assert "at most" in text_of(upload(owner, file))


def test_the_page_checks_outside_any_transaction(transactional_db, owner, sample, monkeypatch):
    held = []
    monkeypatch.setattr(
        backups, "check", lambda data: held.append(connection.in_atomic_block) or check(data)
    )
    assert upload(owner, write(sample)).status_code == 302
    assert held == [False]


def written_while_another_referee_plays(campaign, changes):
    def play():
        try:
            factories.army_of(campaign, {"Levy": 5})
            table.wait(Campaign.objects.get(pk=campaign.pk), 1)
        finally:
            connection.close()

    def meddle(execute, sql, *details):
        if 'FROM "campaign_entry"' in sql and next(changes, False):
            others.submit(play).result()
        return execute(sql, *details)

    with ThreadPoolExecutor() as others, connection.execute_wrapper(meddle):
        return write(campaign)


def test_a_download_is_of_one_moment_and_holds_nobody_up(transactional_db, sample):
    before = write(sample)
    during = written_while_another_referee_plays(sample, repeat(True, 2))
    assert during == write(Campaign.objects.get(pk=sample.pk)) != before


def test_a_download_is_refused_rather_than_torn(transactional_db, sample):
    with pytest.raises(ValidationError, match="kept changing"):
        written_while_another_referee_plays(sample, repeat(True))


def first_posted(file):
    return next(battle for battle in file["battles"] if battle["status"] == "posted")


@pytest.mark.parametrize(
    "damage",
    [
        lambda f: f["steps"].pop(0),
        lambda f: f["participants"].clear(),
        lambda f: f["units"][0].update(army=999),
        lambda f: f["postings"][0].update(key=f["postings"][1]["key"]),
        lambda f: [posting.update(reverses=1) for posting in f["postings"][1:3]],
        lambda f: f["postings"][0].update(posted="0001-01-01T00:00:00+10:00"),
        lambda f: f["entries"][0].update(unit=None, heads=0),
        lambda f: first_posted(f).update(aftermath=None),
    ],
)
def test_damage_is_found_without_the_database(sample, django_assert_num_queries, damage):
    file = write(sample)
    with django_assert_num_queries(0):
        check(file)
        with pytest.raises(ValidationError, match="damaged"):
            check(changed(damage)(file))


def test_an_open_battle_may_keep_an_aftermath_that_was_taken_back(campaign, referee):
    battle = table.begin(campaign, "10 levy", "10 levy")
    battle.update(aftermath='{"losses":{},"fates":{}}')
    copy = restore(write(campaign), referee)
    assert json.loads(Battle.objects.get(campaign=copy).aftermath) == {"losses": {}, "fates": {}}


def test_restored_rows_take_new_ids_and_leave_room_for_more(sample, referee):
    file, last = write(sample), Unit.objects.latest("pk").pk
    referees.delete_campaign(sample)
    copy = restore(file, referee)
    assert Unit.objects.earliest("pk").pk > last
    assert table.heads(factories.army_of(copy, {"Levy": 5})) == [5]
