"""Posting to Discord, against a stand-in."""

import logging
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from threading import Barrier

import httpx
import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.views.debug import ExceptionReporter
from hypothesis import given
from hypothesis import strategies as st

from battles.backup.write import write
from battles.exports import png
from battles.exports.discord_message import SHORTENED, message
from battles.exports.outline import Heading, Paragraph, Prose
from battles.exports.post import Post
from battles.models import LONGEST_SENDING, DiscordMessage
from battles.values.webhooks import Webhook, read_address
from campaign.project.logs import Tokenless
from campaign.roster import editing
from tests import factories, table
from tests.discord import TOKEN, StandIn, address, check, refusal
from tests.table import form_data, text_of

DRAW, CLIENT = png.draw, httpx.Client


@pytest.fixture(autouse=True)
def discord(monkeypatch):
    monkeypatch.setattr(png, "draw", lambda svg: svg.encode())
    return StandIn(monkeypatch)


@pytest.fixture
def battle(campaign):
    battle = table.begin(campaign, "90 levy", "80 archers", title="The ford")
    table.resolve(battle)
    battle.update(shared=True)
    return battle


@pytest.fixture
def channel(owner, campaign):
    set_channel(owner, campaign, address())
    return campaign.discord_channels.get()


def set_channel(client, campaign, typed, domain=None):
    page = reverse("set_discord_channel", args=[campaign.pk])
    return table.submit(client, page, {"address": typed, "domain": domain and domain.pk})


def press(client, battle):
    """The last button of the panel, as it is drawn now."""
    return table.submit(client, battle.url("battle_to_discord"), follow=True)


def send(client, battle, channel, **more):
    data = {"channel": channel.pk, **more}
    return client.post(battle.url("battle_to_discord"), data, follow=True)


def raising(kind):
    def fail():
        raise kind(address())

    return fail


@pytest.mark.parametrize(
    ("typed", "thread"),
    [
        ("https://discord.com/api/webhooks/12/a-B_3", ""),
        ("https://ptb.discordapp.com/api/v10/webhooks/12/a-B_3/", ""),
        ("https://canary.Discord.com/api/webhooks/12/a-B_3?thread_id=7", "7"),
        ("https://discord.com/api/webhooks/12/a-B_3?wait=true&thread_id=7", "7"),
    ],
)
def test_discords_own_addresses_are_read(typed, thread):
    assert read_address(typed) == Webhook("12", "a-B_3", thread)
    assert "a-B_3" not in repr(read_address(typed))


@pytest.mark.parametrize(
    "typed",
    [
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com.example.invalid/api/webhooks/1/a",
        "https://discord.com@example.invalid/api/webhooks/1/a",
        "https://example.invalid/https://discord.com/api/webhooks/1/a",
        "https://discord.com:8443/api/webhooks/1/a",
        "https://diſcord.com/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/a/../../users",
        "https://discord.com/api/webhooks/١/a",
        "https://discord.com/api/webhooks/1/a?thread_id=x",
        "https://discord.com/channels/1/2",
    ],
)
def test_no_other_address_is(typed):
    assert read_address(typed) is None


def test_a_refused_address_is_not_shown_again(owner, campaign, channel):
    home = factories.Domain(campaign=campaign, players=True)
    for typed, why in ((address() + "/slack", "not a Discord"), (address(), "has that address")):
        page = set_channel(owner, campaign, typed, home)
        assert why in text_of(page)
        assert TOKEN not in page.text
        assert 'type="password"' in page.text  # of which no draft is kept
    assert campaign.discord_channels.get() == channel


def test_posting_again_edits_the_message_and_its_card(owner, campaign, battle, discord):
    assert "Discord" not in text_of(owner.get(battle.url("report")))
    set_channel(owner, campaign, address() + "?thread_id=7")
    assert "Post to Discord" in text_of(owner.get(battle.url("report")))
    assert not discord.requests

    assert "Update on Discord" in text_of(press(owner, battle))
    first = discord.only
    battle.update(title="The bridge")
    assert "has the updated message" in text_of(press(owner, battle))
    assert discord.only["embeds"][0]["title"] == "The bridge"
    assert discord.only["files"]["card.png"] != first["files"]["card.png"]
    assert discord.only["place"] == ("1", "7")


def test_the_card_is_a_png(owner, battle, channel, discord, monkeypatch):
    monkeypatch.setattr(png, "draw", DRAW)
    press(owner, battle)
    assert discord.only["files"]["card.png"].startswith(b"\x89PNG")


def test_a_recap_is_posted_once_shared_and_its_number_may_be_reused(
    owner, campaign, battle, channel, discord
):
    session = campaign.sessions.create(number=9, words="It rained.")
    battle.update(session=session)
    panel = reverse("recap_to_discord", args=[campaign.pk, 9])
    refused = owner.post(panel, {"channel": channel.pk})
    assert reverse("edit_recap", args=[campaign.pk, 9]) in refused.text
    assert not discord.requests

    campaign.sessions.update(shared=True)
    assert "Update on Discord" in text_of(table.submit(owner, panel, follow=True))
    assert "It rained." in discord.only["embeds"][0]["description"]
    editing.delete_session(session)
    battle.update(session=campaign.sessions.create(number=9, shared=True))
    table.submit(owner, panel)
    assert len(discord.messages) == 2


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"shared": False}, "Share it"),
        ({"rehearsal": True}, "rehearsal"),
        ({"archived": True}, "Restore"),
    ],
)
def test_what_players_cannot_see_is_not_posted(owner, battle, channel, discord, change, why):
    battle.update(**change)
    assert why in text_of(send(owner, battle, channel))
    assert not discord.requests


def test_a_domains_channel_gets_its_own_view_unless_hidden(owner, campaign, channel, discord):
    # Named, since a factory's "Army 1370" would pass for a leak.
    ours, theirs = (factories.Domain(campaign=campaign, players=True, name=n) for n in "AB")
    armies = [
        factories.army_of(campaign, {"Levy": 137}, domain=d, name="Host") for d in (ours, theirs)
    ]
    battle = table.begin(campaign, armies[0], "50 archers")
    battle.update(shared=True)
    set_channel(owner, campaign, address(2), ours)
    send(owner, battle, channel)
    assert "Post or update on Discord" in text_of(owner.get(battle.url("report")))
    press(owner, battle)
    assert ["137" in repr(each["embeds"]) for each in discord.messages.values()] == [False, True]

    ours.hidden = True
    ours.save()
    assert "is hidden" in text_of(send(owner, battle, campaign.discord_channels.get(domain=ours)))
    assert len(discord.requests) == 2


def test_another_campaigns_channel_is_not_posted_to(owner, battle, discord):
    other = factories.campaign_of(factories.Referee())
    theirs = other.discord_channels.create(webhook_id="1", token=TOKEN)
    assert send(owner, battle, theirs).status_code == 200
    assert not discord.requests


def test_a_players_link_is_never_posted(owner, campaign, battle, channel, discord):
    link = campaign.links.create(token="a_b-c")
    battle.update(description=f"See http://localhost{link.get_absolute_url()} for more.")
    assert "players’ link" in text_of(press(owner, battle))
    assert not discord.requests


@pytest.mark.parametrize("button", ["replace", "revoke"])
def test_a_retired_link_is_never_posted(owner, campaign, battle, channel, discord, button):
    link = campaign.links.create(token="a_b-c")
    battle.update(description=f"See http://localhost{link.get_absolute_url()} for more.")
    owner.post(reverse("change_link", args=[campaign.pk, link.pk]), {button: ""})
    assert Client().get(link.get_absolute_url()).status_code == 404
    assert "players’ link" in text_of(press(owner, battle))
    assert not discord.requests


def test_a_new_address_forgets_the_messages_and_the_same_one_does_not(
    owner, campaign, battle, channel, discord
):
    for number in (1, 1, 2):
        set_channel(owner, campaign, address(number))
        press(owner, battle)
    assert [each.method for each in discord.requests] == ["POST", "PATCH", "POST"]
    assert "channels have changed" in text_of(send(owner, battle, channel))

    last = campaign.discord_channels.get()
    table.submit(owner, reverse("remove_discord_channel", args=[campaign.pk, last.pk]))
    assert not campaign.discord_channels.exists()


def test_a_deleted_message_can_be_posted_afresh(owner, battle, channel, discord):
    press(owner, battle)
    discord.messages.clear()
    assert "deleted in Discord" in text_of(press(owner, battle))
    assert not discord.messages
    press(owner, battle)
    assert len(discord.messages) == 1


@pytest.mark.parametrize("answer", [(404, 10015), (401, 50027)])
def test_a_webhook_that_is_gone_is_never_tried_again(
    owner, campaign, battle, channel, discord, answer
):
    press(owner, battle)
    discord.before = lambda: refusal(*answer)
    for _ in range(2):
        assert "new address" in text_of(send(owner, battle, channel))
    assert "Make a new one" in text_of(set_channel(owner, campaign, address()))
    assert len(discord.requests) == 2


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (lambda: refusal(429, 0, retry_after=6.2), "Wait 7 seconds"),
        (lambda: httpx.Response(429, headers={"Retry-After": "600"}), "Wait 10 minutes"),
        (lambda: refusal(429, [], retry_after="soon"), "Wait a minute"),
        (lambda: refusal(400, 220001), "forum"),
        (lambda: refusal(404, 10003), "no such thread"),
        (lambda: refusal(400, 10003), "no such thread"),
        (lambda: refusal(400, 200000), "filters blocked it"),
        (lambda: refusal(400, 240000), "filters blocked it"),
        (lambda: httpx.Response(404, text="<html>"), "error 404"),
        (lambda: httpx.Response(401, text="<html>"), "error 401"),
        (raising(httpx.ProxyError), "proxy"),
        (lambda: httpx.Response(403, text="<html>"), "error 403"),
        (lambda: httpx.Response(307, headers={"Location": address(2)}), "another address"),
        (raising(httpx.ConnectError), "nothing was sent"),
    ],
)
def test_a_failure_is_explained_and_can_be_tried_again(
    owner, battle, channel, discord, failure, words
):
    discord.before = failure
    page = press(owner, battle)
    assert words in text_of(page)
    assert TOKEN not in page.text
    assert len(discord.requests) == 1
    discord.before = lambda: None
    send(owner, battle, channel)
    assert len(discord.messages) == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALL_PROXY", "socks5://me:hunter2@proxy.invalid:1080"),
        ("HTTPS_PROXY", "gopher://me:hunter2@proxy.invalid"),
        ("HTTPS_PROXY", "http://me:hunter2@proxy.invalid:port"),
        ("SSL_CERT_FILE", "missing.pem"),
        ("SSL_CERT_FILE", __file__),
    ],
)
def test_a_setting_that_httpx_refuses_is_named_and_leaves_no_doubt(
    owner, battle, channel, discord, monkeypatch, name, value
):
    stand_in = httpx.Client

    def client(**options):
        CLIENT(**options).close()  # only made, since the stand-in's reads no settings
        return stand_in(**options)

    with monkeypatch.context() as patch:
        for each in [each for each in os.environ if each.lower().endswith("_proxy")]:
            patch.delenv(each)
        patch.setenv(name, value)
        patch.setitem(sys.modules, "socksio", None)
        patch.setattr(httpx, "Client", client)
        page = text_of(press(owner, battle))
    assert "Nothing was sent" in page
    assert name in page
    assert "hunter2" not in page
    assert not discord.requests
    send(owner, battle, channel)
    assert len(discord.messages) == 1


@pytest.mark.parametrize(
    "failure",
    [raising(httpx.ReadTimeout), lambda: httpx.Response(502), lambda: httpx.Response(204)],
)
def test_an_unknown_outcome_is_repeated_only_on_purpose(owner, battle, channel, discord, failure):
    discord.after = failure
    page = press(owner, battle)
    assert "may or may not have arrived" in text_of(page)
    send(owner, battle, channel)
    assert len(discord.requests) == 1
    for _ in range(2):
        owner.post(battle.url("battle_to_discord"), form_data(page))
    assert len(discord.requests) == 2


def test_an_update_with_no_answer_keeps_its_message(owner, battle, channel, discord):
    press(owner, battle)
    discord.after = raising(httpx.ReadTimeout)
    assert "safe to try again" in text_of(press(owner, battle))
    discord.after = lambda: None
    assert "has the updated message" in text_of(send(owner, battle, channel))


def test_a_crash_leaves_it_in_doubt_and_its_report_has_no_address(
    owner, battle, channel, discord, settings
):
    discord.after = lambda: 1 / 0
    owner.raise_request_exception = False
    crashed = press(owner, battle)
    settings.DEBUG = True
    report = ExceptionReporter(crashed.wsgi_request, *crashed.exc_info).get_traceback_data()
    ours = [frame for frame in report["frames"] if "/battles/discord/" in frame["filename"]]
    assert ours
    assert TOKEN not in repr([frame["vars"] for frame in ours])
    settings.DEBUG = False

    assert "Being sent" in text_of(send(owner, battle, channel))
    DiscordMessage.objects.update(started=timezone.now() - LONGEST_SENDING)
    assert "Post anyway" in text_of(send(owner, battle, channel))
    assert len(discord.requests) == 1


@pytest.mark.django_db(transaction=True)
def test_two_at_once_make_one_message_and_hold_nothing_up(referee, battle, channel, discord):
    held, together = [], Barrier(2)
    discord.before = lambda: held.append(connection.in_atomic_block)

    def click(_):
        client = Client()
        client.force_login(referee, factories.BACKEND)
        together.wait(30)
        try:
            return send(client, battle, channel).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(click, range(2))) == [200, 200]
    assert len(discord.messages) == 1
    assert set(held) == {False}


def test_a_click_while_waiting_sends_nothing(owner, battle, channel, discord):
    meanwhile = []
    discord.before = lambda: meanwhile.append(text_of(send(owner, battle, channel)))
    press(owner, battle)
    assert "not sent a second time" in meanwhile[0]
    assert len(discord.requests) == 1


def test_the_address_is_in_no_page_log_or_file(owner, campaign, battle, channel, caplog):
    caplog.set_level(logging.DEBUG)
    pages = [press(owner, battle), owner.get(battle.url("battle_to_discord"))]
    pages += [owner.get(reverse(n, args=[campaign.pk])) for n in ("share", "set_discord_channel")]
    for text in (caplog.text, write(campaign).decode(), *(page.text for page in pages)):
        assert TOKEN not in text
    try:
        raising(OSError)()
    except OSError:
        record = logging.makeLogRecord({"msg": address(), "exc_info": sys.exc_info()})
    assert TOKEN not in Tokenless().format(record)


def written(title, *blocks):
    today = date(2027, 1, 1)
    return message(Post("", title, title, today, None, False, [Heading(1, title), *blocks], str))


def test_a_long_post_stops_at_a_paragraphs_end_and_says_so():
    parts = [
        (Heading(2, f"Day {n}"), Paragraph("They fought. " * 20 + "Night.")) for n in range(30)
    ]
    [short] = written("War", *parts[0]).payload["embeds"]
    [long] = written("War", *(block for part in parts for block in part)).payload["embeds"]
    assert "footer" not in short
    assert long["footer"] == {"text": SHORTENED}
    assert long["description"].endswith("Night.")
    assert len(long["description"]) > 3700


LONG = st.builds(str.__mul__, st.text("a *@\\\n#😀", min_size=1, max_size=6), st.integers(1, 3000))


@given(LONG, st.lists(LONG, max_size=3))
def test_any_words_fit(title, texts):
    sent = written(title, Prose(title[:200], 2), *map(Paragraph, texts))
    check(sent.payload, sent.pictures)
