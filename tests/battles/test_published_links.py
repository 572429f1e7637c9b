"""A players' link that the referee pastes into their words leaves in no export or feed."""

from io import BytesIO
from urllib.parse import quote
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.test import Client
from django.urls import reverse

from battles.exports.formats import FORMATS
from battles.publishing.links import REMOVED, without_links
from battles.publishing.zips import POST_ZIPS, WAR_ZIPS
from campaign import links
from campaign.models import Campaign, Domain
from rules.state import Noted
from tests import factories, table
from tests.publishing import upload
from tests.table import text_of

START, TOKEN = "Qzqzqzqz", "Qzqzqzqz_bbbbbbb-ccccccc"  # formats escape or wrap the rest
ADDRESS = f"http://localhost/p/{TOKEN}/"
WARNING = "a players’ link, which any reader could open"


@pytest.fixture
def link(campaign):
    return campaign.links.create(domain=factories.Domain(campaign=campaign), token=TOKEN)


@pytest.fixture
def battle(owner, campaign, link):
    """With the link in every kind of word that is published."""
    session = campaign.sessions.get_or_create(number=1)[0]
    army = factories.army_of(campaign, {"Levy": 100}, domain=link.domain, name=ADDRESS)
    battle = table.begin(campaign, army, "90 levy", title=ADDRESS, a_multipliers=f"{ADDRESS} 2")
    table.rule(battle, Noted(), note=ADDRESS, private=False)
    table.resolve(battle)
    table.post_losses(battle)
    table.submit(owner, battle.url("add_photos"), {"pictures": [upload()]})
    assert battle.photos.update(caption=ADDRESS)
    campaign.pictures.update(shared=True)
    words = f"Before {ADDRESS} after."
    battle.update(shared=True, session=session, description=words, closing=words, note=words)
    campaign.sessions.update(shared=True, title=ADDRESS, words=words, note=words)
    Campaign.objects.update(description=words)
    Domain.objects.update(description=words)
    return battle


def downloads(battle):
    recap = reverse("export_recap", args=[battle.campaign_id, 1])
    chronicle = reverse("export_chronicle", args=[battle.campaign_id])
    pages = {battle.url("export_battle"): POST_ZIPS, recap: POST_ZIPS, chronicle: WAR_ZIPS}
    for page, zips in pages.items():
        yield from (f"{page}?download=1&front_matter=on&format={each}" for each in FORMATS)
        yield from (f"{page}?zip={each}" for each in zips)
    yield battle.url("picture", "card") + "?"
    yield reverse("recap_picture", args=[battle.campaign_id, 1, "card"]) + "?"


def contents(response):
    assert response.status_code == 200
    if response["Content-Type"] != "application/zip":
        return response.content
    archive = ZipFile(BytesIO(response.content))
    return b"".join(name.encode() + archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize(("copy", "retired"), [("", False), ("&referee=on", True)])
def test_no_download_holds_it(owner, battle, link, pictures_as_text, copy, retired):
    if retired:
        links.revoke(link)
    for address in downloads(battle):
        response = owner.get(address + copy)
        written = (contents(response) + response["Content-Disposition"].encode()).lower()
        assert START.lower().encode() not in written, address
        assert b"link removed" in written, address


def test_a_feed_goes_on_without_it(owner, campaign, battle, link):
    feeds = [owner.get(reverse("download_feed", args=[campaign.pk]))]
    for reader in (link, links.make(campaign, None)):
        feeds.append(Client().get(reverse("player_feed", args=[reader.token])))
    for feed in feeds:
        assert len(ElementTree.fromstring(feed.content).findall("{*}entry")) == 2
        assert START not in feed.text
        assert f"Before {REMOVED} after." in feed.text


def test_the_referee_is_told_and_their_words_are_kept(owner, campaign, link):
    battle = table.begin(campaign, "5 levy", "5 levy")
    pages = battle.url("export_battle"), reverse("export_chronicle", args=[campaign.pk])

    def warned():
        return [WARNING in text_of(owner.get(page)) for page in pages]

    assert warned() == [False, False]
    Domain.objects.update(description=ADDRESS)
    assert warned() == [False, True]
    Domain.objects.update(description="")
    battle.update(shared=True, closing=ADDRESS)
    assert warned() == [True, True]
    assert ADDRESS in text_of(owner.get(battle.url("report")))


@pytest.mark.parametrize(
    ("words", "left"),
    [
        (f"See {ADDRESS}domain/?page=2, then act.", f"See {REMOVED}, then act."),
        (f"[Your war room]({ADDRESS}) is open", f"Your war room {REMOVED} is open"),
        (f"[{ADDRESS}]({ADDRESS})", f"{REMOVED} {REMOVED}"),
        (f"![Scan](https://example.org/qr?of={quote(ADDRESS, safe='')})", f"Scan {REMOVED}"),
        (f"_localhost/p/{TOKEN}_", REMOVED),
        (ADDRESS.replace("_", r"\_"), REMOVED),
        (ADDRESS.replace("_", "&#95;"), REMOVED),
        (f"请看{ADDRESS}。", f"请看{REMOVED}。"),
    ],
)
def test_it_is_found_however_it_is_written(link, words, left):
    assert without_links(words) == left


def test_other_addresses_stay(link):
    blog = "[Last week](https://example.org/p/the-battle-of-the-fords-2)"
    assert without_links(f"{blog} {ADDRESS}") == f"{blog} {REMOVED}"
