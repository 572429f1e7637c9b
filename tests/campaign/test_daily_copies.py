"""The copies that are taken unasked, and which of them are kept."""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.urls import reverse

from campaign import links
from campaign.project import copies, daily
from campaign.project.copies import BY_HAND, DAILY, REPLACED, UPGRADE, Copy
from tests.table import HTMX, submit, text_of

NOW = datetime(2027, 6, 20, 19, tzinfo=UTC)


def aged(kind, days, size=1):
    return Copy(NOW - timedelta(days=days), kind, Path(f"{kind}-{days}"), size)


def kept(*found):
    return {copy.path.name for copy in set(found) - set(copies.surplus(list(found), NOW))}


def test_a_year_of_use_leaves_a_week_and_three_months():
    there = []
    for days in range(365, -1, -1):
        there.append(today := aged(DAILY, days))
        there = list(set(there) - set(copies.surplus(there, today.made)))
    days = [f"{copy.made:%d %b}" for copy in sorted(there)]
    assert days == ["01 Apr", "01 May", "01 Jun", *(f"{day} Jun" for day in range(14, 21))]


def test_large_copies_are_thinned_to_the_size_but_the_newest_stay():
    third = copies.MAX_BYTES // 3
    assert kept(*(aged(DAILY, n, third) for n in range(7))) == {"daily-0", "daily-1", "daily-2"}
    huge = [aged(kind, n, 2 * copies.MAX_BYTES) for kind in (DAILY, UPGRADE) for n in (0, 1)]
    assert kept(*huge) == {"daily-0", "before-upgrade-0"}


def test_what_going_back_replaced_is_kept_for_its_time_however_much():
    replaced = [aged(REPLACED, n, copies.MAX_BYTES) for n in (1, 2, 3, 4, 89, 91)]
    assert copies.surplus([aged(DAILY, 0), *replaced], NOW) == replaced[-1:]


def test_a_wrong_clock_does_not_cost_todays_copy():
    assert "daily-0" in kept(*(aged(DAILY, -n) for n in range(20)))


def test_thinning_touches_only_what_the_app_made_unasked(backups):
    backups.mkdir()
    made = [
        f"{kind}-2020-01-{day}-120000-000000.sqlite3"
        for kind in (UPGRADE, BY_HAND)
        for day in (11, 12, 13)
    ]
    theirs = ["daily-before the war.sqlite3", "daily-2020-13-45.sqlite3", "mine.sqlite3.partial"]
    for name in (*made, *theirs, f"{made[0]}.partial"):
        (backups / name).touch()
        os.utime(backups / name, (0, 0))
    copies.thin()
    assert {path.name for path in backups.iterdir()} == {*made[1:], *theirs}


def name_in(copy):
    with closing(sqlite3.connect(copy.path)) as opened:
        return opened.execute("SELECT name FROM campaign_campaign").fetchone()[0]


def test_each_day_of_use_is_copied_once_before_its_first_change(
    backups, campaign, owner, monkeypatch
):
    address = reverse("edit_campaign", args=[campaign.pk])
    submit(owner, address, {"name": "The Fens"})
    monkeypatch.setattr(daily, "todays", daily.DailyCopy())  # as after a restart
    page = owner.get(reverse("settings", args=[campaign.pk]))
    assert [name_in(copy) for copy in copies.listed()] == ["The Marches"]
    assert "The latest backup of all campaigns is from" in text_of(page)

    class Tomorrow(datetime):
        @classmethod
        def now(cls):
            return datetime.now() + timedelta(days=1)

    for module in (daily, copies):
        monkeypatch.setattr(module, "datetime", Tomorrow)
    owner.post(address, {"name": "The Wolds"})
    assert [name_in(copy) for copy in copies.listed()] == ["The Fens", "The Marches"]


def test_players_and_polls_never_wait_for_a_copy(backups, campaign, owner):
    owner.get(links.make(campaign, None).get_absolute_url())
    owner.get(campaign.get_absolute_url(), headers=HTMX)
    assert copies.listed() == []


@pytest.mark.parametrize("trouble", ["The disk is full", "Cannot write"])
def test_a_failed_copy_fails_no_page_and_shows_in_settings(backups, campaign, owner, trouble):
    address = reverse("settings", args=[campaign.pk])
    with pytest.MonkeyPatch.context() as patch:
        if "full" in trouble:
            patch.setattr(daily.shutil, "disk_usage", lambda _: Mock(free=2**20))
        else:
            backups.touch()
        assert f"Today’s backup failed. {trouble}" in text_of(owner.get(address))
    backups.unlink(missing_ok=True)
    assert "failed" in text_of(owner.get(address))  # it is not tried at every page
    owner.post(reverse("backups"))
    assert "failed" not in text_of(owner.get(address))
    assert len(copies.listed()) == 1
