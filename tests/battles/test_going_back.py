"""Going back to a backup of the whole database."""

import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from battles.backup.write import write
from battles.models import Battle, DiscordChannel
from battles.play.steps import Stale, answer
from campaign import links, referees
from campaign.models import Campaign, Invitation, PlayerLink, Referee, RetiredLink
from campaign.project import copies, gate, snapshots
from tests import factories, table
from tests.released.conftest import VERSION_1, VERSION_2
from tests.servers import Server, Visitor, session_of
from tests.table import form_data, submit, text_of

pytestmark = pytest.mark.usefixtures("backups")


def take():
    snapshots.copy_database(path := copies.usual_path(copies.BY_HAND))
    return path


def address_of(path):
    return f"{reverse('backups')}?copy={path.name}"


def go_back(client, path):
    return text_of(submit(client, address_of(path), follow=True))


def replaced():
    return [copy.path for copy in copies.listed() if copy.kind == copies.REPLACED]


def names():
    return list(Campaign.objects.order_by("pk").values_list("name", flat=True))


def test_going_back_and_undoing_it(sample, owner, referee, backups):
    then, copy = write(sample), take()
    content = copy.read_bytes()
    table.wait(sample, 3)
    later = factories.campaign_of(referee, "Later")
    now = write(Campaign.objects.get(pk=sample.pk))
    assert "Later Goes: it is not in this backup" in text_of(owner.get(address_of(copy)))

    assert "Everything is as it was on" in go_back(owner, copy)
    assert write(Campaign.objects.get()) == then != now
    assert factories.campaign_of(referee, "Another").pk > later.pk  # no open page can mean it
    go_back(owner, replaced()[0])
    assert names() == [sample.name, "Later"]
    assert write(Campaign.objects.get(pk=sample.pk)) == now
    assert copy.read_bytes() == content
    assert {path.suffix for path in backups.iterdir()} == {".sqlite3"}


def test_who_is_let_in_stays_as_it_is_now(campaign, owner, referee):
    domain = factories.Domain(campaign=campaign, players=True)
    revoked, renewed = links.make(campaign, None), links.make(campaign, domain)
    old_tokens = {revoked.token, renewed.token}
    removed = campaign.memberships.create(referee=factories.Referee())
    elsewhere = Client()
    elsewhere.force_login(removed.referee, factories.BACKEND)
    withdrawn = referees.invite(campaign)
    campaign.discord_channels.create(webhook_id="1", token="old", gone=True)
    copy = take()

    links.revoke(revoked)
    links.replace(renewed)
    for gone in (removed, withdrawn, DiscordChannel.objects.get()):
        gone.delete()
    elsewhere.session.delete()  # logged out
    channel = campaign.discord_channels.create(webhook_id="2", token="new", gone=True)
    channel.messages.create(subject="a battle", message_id="7")
    joined = campaign.memberships.create(referee=factories.Referee()).referee
    referee.set_password("a newer password")
    referee.save()
    owner.force_login(referee, factories.BACKEND)
    Campaign.objects.update(name="Renamed")

    go_back(owner, copy)
    assert names() == ["The Marches"]
    assert list(PlayerLink.objects.values_list("token", "domain")) == [(renewed.token, domain.pk)]
    assert set(RetiredLink.objects.values_list("token", flat=True)) == old_tokens
    assert {member.referee for member in campaign.memberships.all()} == {referee, joined}
    assert not Invitation.objects.exists()
    assert list(DiscordChannel.objects.values_list("token", "messages__message_id")) == [
        ("new", "7")
    ]
    assert Referee.objects.get(pk=referee.pk).check_password("a newer password")
    assert owner.get(campaign.get_absolute_url()).status_code == 200
    assert elsewhere.get(reverse("campaigns")).status_code == 302


def test_a_deleted_campaign_comes_back_to_its_owner_alone(campaign, owner, referee):
    link = links.make(campaign, None)
    campaign.memberships.create(referee=factories.Referee())
    copy, pk = take(), campaign.pk
    referees.delete_campaign(campaign)
    assert reverse("backups") in owner.get(reverse("campaigns")).text
    assert "1 players’ link came back switched off" in go_back(owner, copy)
    campaign = Campaign.objects.get(pk=pk)
    assert [member.referee for member in campaign.memberships.all()] == [referee]
    assert Client().get(link.get_absolute_url()).status_code == 404
    links.bring_back(campaign.retired_links.get())
    assert Client().get(link.get_absolute_url()).status_code == 200


def test_a_link_that_was_revoked_long_ago_is_not_taken_for_the_one_in_use(campaign, owner):
    links.revoke(leaked := links.make(campaign, None))
    RetiredLink.objects.update(retired=(then := timezone.now() - timedelta(days=40)))
    in_use, copy = links.make(campaign, None), take()
    referees.delete_campaign(campaign)
    go_back(owner, copy)
    stopped = dict(RetiredLink.objects.values_list("token", "retired"))
    assert stopped[leaked.token] == then < stopped[in_use.token]


def test_another_campaign_with_the_same_id_lends_it_nobody(campaign, owner, referee):
    copy, pk = take(), campaign.pk
    referees.delete_campaign(campaign)
    other = factories.campaign_of(factories.Referee(), "Their war", pk=pk)
    links.make(other, None)
    assert "Their war" not in owner.get(address_of(copy)).text
    go_back(owner, copy)
    assert [member.referee for member in Campaign.objects.get().memberships.all()] == [referee]
    assert not PlayerLink.objects.exists()


def test_a_battle_page_from_before_is_stale_for_good(campaign, owner):
    battle = table.begin(campaign, "90 levy", "90 levy")
    copy = take()
    table.fight(battle, 10, 10)
    seen = Battle.objects.select_related("campaign").get()
    go_back(owner, copy)
    assert Campaign.objects.get().updates > seen.campaign.updates
    table.fight(Battle.objects.get(), 11, 11)
    with pytest.raises(Stale):
        answer(seen, seen.revision, {})


@pytest.mark.parametrize("version", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_a_copy_from_an_older_release_is_upgraded_first(owner, backups, version):
    backups.mkdir()
    copy = shutil.copy(version / "marchwarden.sqlite3", copies.usual_path(copies.UPGRADE))
    assert "Everything is as it was" in go_back(owner, copy)
    assert copy.read_bytes() == (version / "marchwarden.sqlite3").read_bytes()
    assert Battle.objects.exists()
    for battle in Battle.objects.all():
        assert owner.get(battle.url("report")).status_code == 200
        assert owner.get(battle.campaign.get_absolute_url()).status_code == 200


@pytest.mark.parametrize("fault", ["garbage", "cut short", "empty", "newer", "gone", "no room"])
def test_a_copy_that_will_not_do_changes_nothing(campaign, owner, fault, monkeypatch, backups):
    copy = take()
    Campaign.objects.update(name="Renamed")
    data, said = form_data(owner.get(address_of(copy))), "This backup is damaged"
    if fault == "newer":
        said = "newer version"
        with closing(sqlite3.connect(copy)) as opened, opened:
            opened.execute(
                "INSERT INTO django_migrations VALUES (999, 'battles', '0999', '2099-01-01')"
            )
    elif fault == "gone":
        said = "no longer there"
        copy.unlink()
    elif fault == "no room":
        said = "Nothing was changed. The disk is full."

        def full(*_):
            raise OSError(28, "No space left on device")

        monkeypatch.setattr(snapshots, "copy_database", full)
    else:
        spoilt = {"garbage": b"war " * 900, "cut short": copy.read_bytes()[:50_000], "empty": b""}
        copy.write_bytes(spoilt[fault])
        assert said in text_of(owner.get(address_of(copy), follow=True))
    assert said in text_of(owner.post(address_of(copy), data, follow=True))
    assert (names(), replaced(), list(backups.glob("*.partial*"))) == (["Renamed"], [], [])


def test_a_damaged_database_can_be_left_and_is_kept(sample, owner, backups):
    copy, cursor = take(), connection.cursor()
    # An index that no longer fits its table.
    cursor.execute("CREATE INDEX spoilt ON campaign_army (name)")
    cursor.execute("PRAGMA writable_schema = ON")
    cursor.execute(
        "UPDATE sqlite_master SET sql = replace(sql, '(name)', '(note)') WHERE name = 'spoilt'"
    )
    connection.close()
    assert "Today’s backup failed. The database is damaged" in text_of(
        owner.get(reverse("backups"))
    )
    assert "Everything is as it was" in go_back(owner, copy)
    assert snapshots.is_sound(snapshots.database_file())
    assert len(list(backups.glob("damaged-*"))) == 1
    assert "failed" not in text_of(owner.get(reverse("backups")))


def test_only_the_first_referee_sees_copies_or_goes_back(campaign, client):
    other, copy = factories.Referee(), take()
    campaign.memberships.create(referee=other)
    client.force_login(other, factories.BACKEND)
    for address in (reverse("backups"), address_of(copy)):
        page = client.get(address)
        assert "only this site’s first referee" in text_of(page)
        assert str(copy.parent) not in page.text
        assert client.post(address).status_code == 403
    assert "backup" not in client.get(reverse("settings", args=[campaign.pk])).text


def test_a_request_under_way_finishes_first(campaign, owner, monkeypatch):
    copy, inside, done = take(), threading.Event(), threading.Event()
    slow = gate.through_gate(lambda _: inside.set() or done.wait(60))
    monkeypatch.setattr(gate, "PATIENCE", 0.05)
    with ThreadPoolExecutor() as pool:
        pool.submit(slow, None)
        inside.wait()
        said = go_back(owner, copy)
        done.set()
    assert "Nothing was changed. Someone’s upload" in said
    assert "Everything is as it was" in go_back(owner, copy)


def test_a_double_click_on_a_running_server_with_phones_watching(sample, referee, backups):
    copy, token = take(), sample.links.filter(domain=None).get().token
    Campaign.objects.update(description="Written since.")
    session, done = session_of(referee), threading.Event()
    poll = reverse("player_chronicle", args=[token]) + "?seen=nothing"

    def watch():
        phone, statuses = Visitor(server), set()
        while not done.is_set():
            statuses.add(phone.get(poll, table.HTMX).status)
        return statuses

    def click():
        return Visitor(server, session).post(address_of(copy), {"seen": ""}).status

    with Server() as server, ThreadPoolExecutor(4) as pool:
        phones = [pool.submit(watch) for _ in range(2)]
        clicks = [pool.submit(click) for _ in range(2)]
        try:
            assert [each.result() for each in clicks] == [302, 302]
        finally:
            done.set()
        assert [each.result() for each in phones] == [{200}, {200}]
        assert "Written since." not in Visitor(server).get(poll, table.HTMX).text
    assert len(replaced()) == 1
    assert Campaign.objects.get().description == sample.description
