"""Each way that a request can fail is told in its own words."""

from contextlib import contextmanager
from threading import Thread

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import OperationalError, connection
from django.urls import reverse

from campaign import ledger, referees, saving
from campaign.models import Campaign, Unit
from campaign.views import ledger as ledger_views
from tests import factories
from tests.table import form_data, text_of


@pytest.fixture
def unit(transactional_db, campaign):
    return factories.unit_of(factories.Army(campaign=campaign), 10)


def split_after(owner, unit, monkeypatch, meanwhile):
    """Something happens between the view's loading the unit and its saving."""
    address = reverse("change_unit", args=[unit.campaign_id, unit.pk, "split"])
    typed, panel = form_data(owner.get(address)).dict() | {"heads": 5}, ledger_views.panel

    def late(*args, **more):
        meanwhile()
        return panel(*args, **more)

    monkeypatch.setattr(ledger_views, "panel", late)
    return owner.post(address, typed)


def test_the_campaign_is_deleted_during_a_change(owner, unit, monkeypatch):
    """Once the view has the campaign's lock, a deletion waits, so this one comes just before."""
    address = reverse("change_unit", args=[unit.campaign_id, unit.pk, "split"])
    typed, load = form_data(owner.get(address)).dict() | {"heads": 5}, saving.campaign_for

    def late(*args):
        campaign = load(*args)
        referees.delete_campaign(Campaign.objects.get())
        return campaign

    monkeypatch.setattr(saving, "campaign_for", late)
    page = owner.post(address, typed)
    assert (page.status_code, "has just been deleted" in page.text) == (410, True)


def test_a_part_vanishes_during_a_change(owner, unit, monkeypatch):
    page = split_after(owner, unit, monkeypatch, Unit.objects.all().delete)
    assert (page.status_code, "changed at the same moment" in page.text) == (409, True)


def test_deleting_waits_for_a_change_under_way(unit):
    def delete():
        try:
            referees.delete_campaign(doomed)
        finally:
            connection.close()

    doomed, deleting = Campaign.objects.get(), Thread(target=delete)
    with ledger.locked(unit.campaign):
        factories.change(unit, "recruit", 5)
        deleting.start()
        while connection.vendor == "postgresql" and deleting.is_alive():
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
                )
                if cursor.fetchone():
                    break
    deleting.join()
    assert not Campaign.objects.exists()


def test_a_removed_referee_is_told_what_any_outsider_is(client, campaign):
    client.force_login(guest := factories.Referee(), factories.BACKEND)
    member = campaign.memberships.create(referee=guest)
    assert "nothing here" in client.get(reverse("army", args=[campaign.pk, 999])).text
    member.delete()
    real, unreal = (client.get(reverse("armies", args=[pk])) for pk in (campaign.pk, 10**6))
    assert "its owner has removed you" in text_of(real)
    assert (real.status_code, real.text) == (unreal.status_code, unreal.text)


@contextmanager
def full_disk():
    def refuse(execute, sql, *details):
        if sql.startswith(("INSERT", "UPDATE")):
            if connection.vendor == "postgresql":
                from psycopg.errors import DiskFull  # SQLite's users may have no driver

                raise OperationalError from DiskFull()
            # SQLite raises the same error at its page limit as on a full disk.
            connection.cursor().execute("PRAGMA max_page_count = 1")
            connection.cursor().execute("CREATE TABLE more AS SELECT zeroblob(100000000)")
        return execute(sql, *details)

    try:
        with connection.execute_wrapper(refuse):
            yield
    finally:
        connection.close()


def test_on_a_full_disk_a_change_says_so_and_reading_goes_on(transactional_db, owner):
    session = SessionStore(owner.session.session_key)
    session["renewed"] = 0
    session.save()
    owner.raise_request_exception = False
    typed = form_data(owner.get(reverse("campaigns"))).dict() | {"name": "New"}
    session.save()  # due for renewal again
    with full_disk():
        page = owner.post(reverse("campaigns"), typed)
        assert (page.status_code, "The disk is full" in page.text) == (507, True)
        assert owner.get(reverse("campaigns")).status_code == 200


@pytest.mark.parametrize(
    ("body", "message"),
    [("a=1&" * 12_001, "up to 12,000 boxes"), ("a=" + "1" * 2**23, "one form up to 8 MB")],
    ids=["many", "long"],
)
def test_a_form_that_is_too_much(owner, body, message):
    page = owner.post(reverse("campaigns"), body, "application/x-www-form-urlencoded")
    assert (page.status_code, message in text_of(page)) == (413, True)
