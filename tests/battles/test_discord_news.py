"""Posting each domain's letters, news and replies to its own channel, against a stand-in."""

import httpx
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from battles.discord.channels import set_channel
from battles.discord.unsent import MOST, anything_unsent
from battles.models import Sighting
from battles.publishing.sightings import tell
from battles.values.webhooks import read_address
from campaign import ledger, links
from tests import factories, table
from tests.campaign.time.war import home, place, settle
from tests.discord import StandIn, address, refusal
from tests.table import form_data, text_of

BUTTON = "Post news to Discord"


@pytest.fixture(autouse=True)
def discord(monkeypatch):
    return StandIn(monkeypatch)


@pytest.fixture
def domains(campaign):
    """With the webhooks 1 and 2. The whole table has 3."""
    settle(campaign, day=5, takes_orders=True)
    both = [factories.Domain(campaign=campaign, name=n, players=True) for n in ("Thar", "Agra")]
    for number, domain in enumerate([*both, None], 1):
        set_channel(campaign, domain, read_address(address(number)))
    return both


@pytest.fixture
def page(campaign):
    return reverse("news_to_discord", args=[campaign.pk])


def letter(reader, words, arrives=5, **more):
    sent = {"kind": "letter", "state": "sent", "day": 5, "arrives": arrives, "signed": "A friend"}
    return reader.campaign.messages.create(reader=reader, words=words, **sent | more)


def got(discord, webhook):
    own = (each for each in discord.messages.values() if each["place"][0] == str(webhook))
    return "\n\n".join(each["content"] for each in own)


def test_each_gets_its_own_once_and_only_when_asked(owner, campaign, domains, page, discord):
    thar, agra = domains
    letter(thar, "Come at dusk", 7, sender=agra, by_players=True, reply="A rider sets out")
    letter(thar, "Still riding", 9)
    letter(thar, "Never came", state="lost")
    tell(Sighting(campaign=campaign, words="A comet"), None)
    tell(Sighting(campaign=campaign, words="Withheld"), place(campaign, "Lair", hidden=True))
    passing = table.wait(campaign, 2)
    assert BUTTON in home(owner, campaign)
    shown = owner.get(page)
    assert "A letter from a friend · Day 5, 2 days ago Come at dusk" in text_of(shown)
    assert not discord.requests
    for _ in range(2):
        owner.post(page, dict(form_data(shown).lists()))
    comet = "**News**\n> A comet"
    assert got(discord, 1) == (
        f"{comet}\n\n**A letter from a friend · Day 5, 2 days ago**\n> Come at dusk"
    )
    assert got(discord, 2) == (
        f"**A reply to your letter “Come at dusk” · Sent**\n> A rider sets out\n\n{comet}"
    )
    assert len(discord.requests) == 2
    ledger.reverse(ledger.reverse(passing))
    assert BUTTON not in home(owner, campaign)
    campaign.messages.exclude(reply="").update(reply="He is back")
    table.submit(owner, page)
    assert (len(discord.requests), got(discord, 2)[-10:]) == (3, "He is back")


def test_what_has_changed_since_it_was_shown_is_not_sent(owner, domains, page, discord):
    letter(domains[0], "Peace")
    shown = dict(form_data(owner.get(page)).lists())
    letter(domains[0], "War")
    assert "has changed since you looked" in text_of(owner.post(page, shown))
    assert not discord.requests


def test_words_stay_plain_and_within_the_limits(owner, campaign, domains, page, discord):
    link = links.make(campaign, domains[1])
    letter(domains[0], f"@everyone <@1>\n# [x](y) {link.get_absolute_url()}")
    letter(domains[0], "*🐎" * 1000)
    table.submit(owner, page)
    text = got(discord, 1)
    assert "> @\u200beveryone \\<@\u200b1\\>\n> \\# \\[x\\](y) (link removed)" in text
    assert text.count("\\*") == text.count("🐎") == 1000


def test_a_long_wait_is_posted_in_turns(owner, domains, page, discord):
    for number in range(MOST + 1):
        letter(domains[0], f"Number {number}.")
    assert f"Number {MOST}." in text_of(table.submit(owner, page, follow=True))
    table.submit(owner, page)
    assert got(discord, 1).count("Number") == MOST + 1


@pytest.mark.parametrize(
    ("answer", "said"),
    [(refusal(429, 0, retry_after=3), "Wait 3 seconds"), (httpx.Response(502), "Look in the")],
)
def test_one_channels_failure_is_said_and_stays_unsent(
    owner, campaign, domains, page, discord, answer, said
):
    letter(domains[0], "For Thar")
    tell(Sighting(campaign=campaign, words="A comet"), None)
    discord.before = lambda: answer if len(discord.requests) == 1 else None
    text = text_of(table.submit(owner, page))
    assert (said in text, "Posted to Discord for Agra." in text) == (True, True)
    table.submit(owner, page)
    assert [got(discord, n).count("A comet") for n in (1, 2, 3)] == [1, 1, 0]
    assert "For Thar" in got(discord, 1)


def test_asking_whether_any_is_unsent_costs_little(owner, campaign, domains, page):
    for domain in domains:
        letter(domain, "Hail")
    table.submit(owner, page)
    with CaptureQueriesContext(connection) as queries:
        assert not anything_unsent(campaign)
    assert len(queries) <= 5
