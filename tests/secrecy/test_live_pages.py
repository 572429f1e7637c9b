"""Players' links, and following a battle."""

import re
from html import unescape

import pytest
from django.urls import reverse

from battles.backup.write import write
from battles.play import steps
from campaign.models import Campaign
from tests import table
from tests.forms import send_filled
from tests.routes import every_route
from tests.table import HTMX, rolled_back, submit, text_of


@pytest.fixture
def link(sample):
    return sample.links.get(domain=None)


@pytest.fixture
def battle(sample):
    return table.titled(sample, "North Road")


def page_of(link, battle):
    return reverse("player_battle", args=[link.token, battle.slug])


def poll_of(response):
    return unescape(re.search(r'hx-get="([^"]+)"', response.text)[1])


def test_an_unchanged_poll_costs_one_query(owner, link, battle, django_assert_num_queries):
    poll = poll_of(owner.get(page_of(link, battle)))
    owner.get(poll, headers=HTMX)
    with django_assert_num_queries(1):
        response = owner.get(poll, headers=HTMX)
    assert (response.status_code, response["HX-Reswap"], response.content) == (200, "none", b"")


def test_a_poll_brings_steps_undos_and_edited_words(owner, link, battle):
    poll = poll_of(owner.get(page_of(link, battle)))
    table.fight(battle, 10, 11)
    response = owner.get(poll, headers=HTMX)
    assert "Round 2" in response.text
    steps.undo(battle, battle.revision)
    response = owner.get(poll_of(response), headers=HTMX)
    assert "Round 1" in response.text
    assert "Round 2" not in response.text

    submit(owner, battle.url("words"), {"closing": "So it ended."})
    assert "So it ended." in owner.get(poll_of(response), headers=HTMX).text
    assert table.titled(link.campaign, "North Road").revision == battle.revision


def test_every_open_page_follows_an_unsharing_and_is_never_stored(owner, sample):
    battle, link = table.titled(sample, "Raid"), sample.links.exclude(domain=None).get()
    addresses = page_of(link, battle), link.get_absolute_url(), link.get_absolute_url() + "history/"
    pages = [owner.get(address) for address in addresses]
    assert all(owner.get(poll_of(page), headers=HTMX).content == b"" for page in pages)
    submit(owner, battle.url("share_battle"), {"shared": None})
    for page in pages:
        polled = owner.get(poll_of(page), headers=HTMX)
        assert page["Cache-Control"] == polled["Cache-Control"] == "no-store"
        assert re.search(f'Salt Pans|{battle.slug}/"', page.text)
        assert not re.search(f'Salt Pans|{battle.slug}/"', polled.text)
        assert 'id="live"' in polled.text


def test_every_change_lets_open_pages_know(owner, furnished):
    def state():
        links = list(furnished.links.values_list("token"))
        return Campaign.objects.get(pk=furnished.pk).updates, write(furnished), links

    changed, (count, *before) = [], state()
    for route in every_route(furnished):
        if route.who == "referees" and route.name != "delete_campaign":
            with rolled_back():
                send_filled(owner, route)
                updates, *after = state()
            if after != before:
                changed.append(route)
                assert updates > count, route
    assert len(changed) > 35


@pytest.mark.parametrize("action", ["replace", "revoke"])
def test_an_old_link_stops_working(owner, link, battle, action):
    poll = poll_of(owner.get(page_of(link, battle)))
    owner.post(reverse("change_link", args=[link.campaign_id, link.pk]), {action: ""})
    assert owner.get(page_of(link, battle)).status_code == 404
    assert owner.get(poll, headers=HTMX).status_code == 286
    assert link.campaign.links.filter(domain=None).exists() == (action == "replace")


def test_a_battle_is_hidden_until_shared_and_only_to_its_own_campaign(owner, link, campaign):
    battle = table.begin(link.campaign, "5 levy", "5 levy")
    assert owner.get(page_of(link, battle)).status_code == 404
    submit(owner, battle.url("share_battle"), {"shared": "on"})
    assert owner.get(page_of(link, battle)).status_code == 200
    assert owner.get(page_of(campaign.links.create(), battle)).status_code == 404


def test_only_a_domains_link_has_its_armies(client, sample, link):
    own = sample.links.exclude(domain=None).get()
    text = text_of(client.get(reverse("player_domain", args=[own.token])))
    assert "34 medium infantry" in text
    assert "garrison" not in text
    assert client.get(reverse("player_domain", args=[link.token])).status_code == 404


def test_the_share_page_gives_an_address_that_phones_can_reach(owner, link, settings):
    address = reverse("share", args=[link.campaign_id])
    assert "marchwarden --lan" in owner.get(address, HTTP_HOST="localhost:8000").text
    settings.LAN_HOSTS = {"192.168.1.20": "wlan0"}
    text = owner.get(address, HTTP_HOST="localhost:8000").text
    assert f"http://192.168.1.20:8000/p/{link.token}/" in text
    assert "marchwarden --lan" not in text


@pytest.mark.parametrize(
    ("host", "port"), [("[::1]:8123", 8123), ("[::1]", 80), ("LocalHost:81", 81), ("127.0.0.1", 80)]
)
def test_phones_get_the_port_that_the_referee_came_by(owner, link, settings, host, port):
    settings.LAN_HOSTS = {"192.168.1.20": "wlan0"}
    text = owner.get(reverse("share", args=[link.campaign_id]), HTTP_HOST=host).text
    assert f"http://192.168.1.20:{port}/p/{link.token}/" in text


def test_the_link_preview_is_a_card_that_needs_no_login(client, link, battle):
    card = re.search(r'og:image" content="(http[^"]+)', client.get(page_of(link, battle)).text)[1]
    png = client.get(card).content
    assert (png[1:4], int.from_bytes(png[16:20]), int.from_bytes(png[20:24])) == (b"PNG", 1200, 630)


def test_the_odds_are_told_only_if_revealed(owner, campaign):
    battle = table.begin(campaign, "10 levy", "60 levy")
    table.fight(battle, 20, 3)
    page = page_of(campaign.links.create(), battle)
    submit(owner, battle.url("share_battle"), {"shared": "on"})
    assert "chance" not in text_of(owner.get(page))
    submit(owner, battle.url("share_battle"), {"odds": "on"})
    assert "the victors had about one chance in 10." in text_of(owner.get(page))
