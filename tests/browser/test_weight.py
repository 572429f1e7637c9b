"""What a player's first visit costs, counted by the browser: headers, fonts and pictures too."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests import table

MOST = 150_000


def first_visit(page, address):
    """The bytes on the wire, by address."""
    devtools, addresses, sizes = page.context.new_cdp_session(page), {}, {}
    devtools.on(
        "Network.requestWillBeSent",
        lambda e: addresses.update({e["requestId"]: e["request"]["url"]}),
    )
    devtools.on(
        "Network.loadingFinished",
        lambda e: sizes.update({addresses[e["requestId"]]: e["encodedDataLength"]}),
    )
    devtools.send("Network.enable")
    devtools.send("Network.clearBrowserCache")
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(address, wait_until="networkidle")
    devtools.detach()
    return sizes


def fonts_in(sizes):
    return {address.rpartition("/")[2] for address in sizes if address.endswith(".ttf")}


def test_the_table_with_each_battle(page, server, furnished):
    address = server.url + reverse("player_table", args=[furnished.links.create().token])
    for battle in list(furnished.battles.all()):
        furnished.battles.update(shared=False)
        furnished.battles.filter(pk=battle.pk).update(shared=True)
        sizes = first_visit(page, address)
        assert "latin-normal-600.ttf" in fonts_in(sizes)
        assert not page.evaluate("[...document.fonts].some((face) => face.status == 'error')")
        assert sum(sizes.values()) <= MOST, sizes


def test_other_alphabets_are_fetched_when_a_page_has_them(page, server, campaign):
    table.begin(campaign, "30 levy", "30 levy", title="Брод, Łódź, Θήβα")
    campaign.battles.update(shared=True)
    address = server.url + reverse("player_table", args=[campaign.links.create().token])
    fonts = fonts_in(first_visit(page, address))
    expect(page.get_by_role("heading", level=1)).to_contain_text("Брод")
    assert fonts >= {f"{name}-normal-600.ttf" for name in ("cyrillic", "latin-more", "greek")}
    assert not any(name.startswith("rare") for name in fonts)


@pytest.mark.parametrize("name", ["Żmudź Górna", "Дружина «Київ»", "Οι Σπαρτιάτες", "Æthelræd"])
def test_the_table_with_names_in_another_alphabet(page, server, campaign, name):
    table.begin(campaign, "30 levy", "30 levy", title=name)
    campaign.battles.update(shared=True)
    address = server.url + reverse("player_table", args=[campaign.links.create().token])
    sizes = first_visit(page, address)
    # As the battle goes on, its names are told in each of these.
    for alphabet in {font.rsplit("-", 2)[0] for font in fonts_in(sizes)}:
        for cut in ("normal-400", "normal-600", "italic-400"):
            font = f"{server.url}/static/fonts/{alphabet}-{cut}.ttf"
            sizes.setdefault(font, int(page.request.get(font).headers["content-length"]))
    assert sum(sizes.values()) <= MOST, sizes
