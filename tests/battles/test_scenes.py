"""A battle's map and a night's."""

import re
from base64 import b64decode
from io import BytesIO
from itertools import combinations
from random import Random
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.urls import reverse
from PIL import Image

from battles.exports import png
from battles.secrecy.sharing import Sharing, share
from battles.values.hiding import SITE
from campaign.display.maps import Pin
from campaign.display.scene_drawing import drawn, in_words
from campaign.display.scenes import WIDTH, Stage, Terrain, Trail, scene
from campaign.models import Army, Place
from campaign.pictures import copies, store
from campaign.pictures.cleaning import cleaned
from campaign.places import marches, sieges
from tests import factories, table
from tests.campaign.time import war
from tests.discord import StandIn, address
from tests.table import parsed, text_of

RED, BLUE = (200, 0, 0), (0, 0, 200)


def ground(size=(600, 400)):
    """Red in the west, and blue in the east."""
    image = Image.new("RGB", size, RED)
    image.paste(BLUE, (size[0] // 2, 0, *size))
    return cleaned(factories.picture(image=image))


@pytest.fixture
def towns(campaign):
    store.replace(campaign, "map", ground(), shared=True)
    spots = {"Ash": (0.1, 0.4), "Birch": (0.2, 0.6), "Cedar": (0.25, 0.3), "Yew": (0.9, 0.5)}
    return {name: war.place(campaign, name, x=x, y=y) for name, (x, y) in spots.items()}


@pytest.fixture
def battle(campaign, towns):
    battle = table.begin(campaign, "90 levy", "80 archers", site=towns["Ash"].pk)
    table.resolve(battle)
    table.post_losses(battle).update(shared=True)
    return battle


@pytest.fixture
def link(campaign):
    return campaign.links.create()


def map_on(page):
    """Its words."""
    found = re.search(r'aria-label="(A map\.[^"]*)"', page.text)
    return found and found[1]


def players_page(client, link, battle):
    return client.get(reverse("player_battle", args=[link.token, battle.slug]))


def embedded(text):
    [content] = re.findall(r"data:image/jpeg;base64,([^\"]+)", text)
    return Image.open(BytesIO(b64decode(content)))


def test_a_report_shows_where_it_was_among_its_neighbours(owner, link, battle):
    for page in (owner.get(battle.url("report")), players_page(owner, link, battle)):
        said = "A map. Crossed swords mark fighting at Ash. Also shown: Birch and Cedar."
        assert map_on(page) in (said, said.replace("Birch and Cedar", "Cedar and Birch"))
        assert "data:" not in page.text
        [source] = re.findall(r'<image href="([^"]+)"', page.text)
        assert owner.get(source)["Content-Type"] == "image/jpeg"


def test_the_table_leaves_the_maps_weight_to_the_report(client, link, battle):
    page = client.get(reverse("player_table", args=[link.token]))
    assert "<article" in page.text
    assert "<image" not in page.text


def test_its_png_has_the_ground_that_lies_there(owner, battle):
    image = Image.open(BytesIO(owner.get(battle.url("picture", "map")).content)).convert("RGB")
    for corner in ((3, 3), (image.width - 4, image.height - 4)):
        red, _, blue = image.getpixel(corner)
        assert red > 180 > 80 > blue


@pytest.mark.parametrize("secret", ["picture", "place", "site"])
def test_players_get_no_map_of_what_they_do_not_know(owner, campaign, link, battle, secret):
    if secret == "picture":
        campaign.pictures.update(shared=False)
    elif secret == "place":
        Place.objects.filter(name="Ash").update(hidden=True)
    else:
        share(battle, Sharing(hide={SITE: True}))
    assert not map_on(players_page(owner, link, battle))
    assert owner.get(battle.url("picture", "map")).status_code == 404
    assert map_on(owner.get(battle.url("report")))


def test_a_hidden_neighbour_changes_nothing_that_players_get(owner, campaign, battle):
    before = owner.get(battle.url("picture", "map")).content
    war.place(campaign, "Lair", x=0.11, y=0.45, hidden=True)
    assert owner.get(battle.url("picture", "map")).content == before
    assert "Lair (hidden)" in owner.get(battle.url("report")).text


def test_a_battle_on_a_road_is_as_hidden_as_either_end(owner, link, battle, towns):
    battle.update(site=None, road_from=towns["Ash"], road_to=towns["Birch"], road_share=0.75)
    assert "fighting on the road near Birch." in map_on(players_page(owner, link, battle))
    Place.objects.filter(name="Ash").update(hidden=True)
    assert not map_on(players_page(owner, link, battle))


def test_it_travels_in_files_and_zips_unless_it_is_left_out(owner, battle):
    export = battle.url("export_battle")
    assert "data:image/jpeg" in owner.get(f"{export}?format=file&download").text
    assert "A map" not in owner.get(f"{export}?format=markdown&download").text
    preview = owner.get(f"{export}?format=file")
    assert "Map PNG" in text_of(preview)
    assert map_on(preview)
    assert "data:" not in preview.text
    for kind, name in (("post", "map.png"), ("hugo", "map.svg"), ("jekyll", "map.svg")):
        with ZipFile(BytesIO(owner.get(f"{export}?zip={kind}").getvalue())) as packed:
            files = {path.rpartition("/")[2]: packed.read(path) for path in packed.namelist()}
        [text] = [content.decode() for path, content in files.items() if path.endswith(".md")]
        assert re.search(rf"!\[A map\. Crossed.*{name}", text)
        assert kind == "post" or embedded(files[name].decode())
    assert not map_on(owner.get(f"{export}?format=file&download&no_map=on"))


def test_a_campaign_with_no_map_is_not_asked_about_it(owner, campaign, battle):
    def boxes():
        page = owner.get(battle.url("export_battle"))
        return {box.get("name") for box in parsed(page).iter("input")}

    assert "no_map" in boxes()
    store.remove(campaign, "map")
    assert "no_map" not in boxes()


def test_discord_gets_it_beside_the_card(owner, campaign, battle, monkeypatch):
    discord = StandIn(monkeypatch)
    table.submit(owner, reverse("set_discord_channel", args=[campaign.pk]), {"address": address()})
    table.submit(owner, battle.url("battle_to_discord"))
    assert discord.only["embeds"][1] == {"image": {"url": "attachment://map.png"}}
    assert discord.only["files"]["map.png"] == owner.get(battle.url("picture", "map")).content
    assert discord.only["attachments"][1]["description"].startswith("A map.")


@pytest.fixture
def night(campaign, towns):
    """The host goes from Ash to Birch and Cedar, and is on its way to Yew."""
    war.settle(campaign, day=1)
    session = campaign.sessions.create(number=1, shared=True)
    host = war.host(
        campaign, "The host", "Ash", domain=factories.Domain(campaign=campaign, players=True)
    )
    marches.march(host, towns["Birch"], 1, onward=[(towns["Cedar"], 1), (towns["Yew"], 9)])
    table.wait(campaign, 3)
    return session


def recap_page(client, link, number=1):
    return client.get(reverse("player_recap", args=[link.token, number]))


def arrows(client, link, number=1):
    found = re.search(r"marches: ([^.]+)", map_on(recap_page(client, link, number)) or "")
    return found and found[1]


def press(client, session, button, words):
    page = client.get(reverse("recap", args=[session.campaign_id, session.number]))
    [keys] = [
        each.get("value")
        for each in parsed(page).iterfind(f".//button[@name='{button}']")
        if words in "".join(each.itertext())
    ]
    client.post(reverse("choose_lines", args=[session.campaign_id, session.number]), {button: keys})


def test_a_recap_draws_the_marches_that_it_tells(owner, campaign, link, night):
    assert arrows(owner, link) == "The host, from Ash to Birch, then to Cedar, then towards Yew"
    assert "The host set out from Ash for Birch." in text_of(recap_page(owner, link))
    campaign.sessions.create(number=2, shared=True)
    assert not map_on(recap_page(owner, link, 2))
    table.wait(campaign, 9)
    assert arrows(owner, link, 2) == "The host, from Cedar to Yew"
    assert "The host reached Yew from Cedar." in text_of(recap_page(owner, link, 2))
    picture = owner.get(reverse("recap_picture", args=[campaign.pk, 2, "map"]))
    assert picture.content.startswith(b"\x89PNG")
    whole = owner.get(reverse("export_chronicle", args=[campaign.pk]) + "?format=file&download")
    assert whole.getvalue().count(b"data:image/jpeg") == 2


def test_no_arrow_touches_a_hidden_place_or_a_stop_that_is_left_out(owner, link, night):
    Place.objects.filter(name="Yew").update(hidden=True)
    assert arrows(owner, link) == "The host, from Ash to Birch, then to Cedar"
    press(owner, night, "leave_out", "reached Birch")
    assert arrows(owner, link) == "The host, from Ash to Cedar"
    Place.objects.filter(name="Ash").update(hidden=True)
    assert not map_on(recap_page(owner, link))


def test_a_public_line_draws_no_more_than_it_says(owner, campaign, link, night):
    factories.Domain(campaign=campaign, players=True)
    press(owner, night, "make_public", "reached Cedar")
    assert not map_on(recap_page(owner, link))
    press(owner, night, "make_public", "towards Yew")
    assert arrows(owner, link) == "The host, from Cedar towards Yew"


def test_a_night_has_its_battles_and_sieges(owner, campaign, link, night, battle, towns):
    Place.objects.filter(name="Birch").update(domain=factories.Domain(campaign=campaign))
    war.send(Army.objects.get(name="The host"), "Birch")
    sieges.besiege(Place.objects.get(name="Birch"), blockade=False)
    assert "fighting at Ash. A ring marks a siege at Birch." in map_on(recap_page(owner, link))
    battle.update(shared=False)
    assert "fighting" not in map_on(recap_page(owner, link))


@pytest.mark.parametrize("whose", ["", "&referee=on"])
def test_the_website_has_the_ground_of_its_maps(owner, campaign, night, battle, whose):
    site = owner.get(reverse("export_chronicle", args=[campaign.pk]) + f"?zip=site{whose}")
    with ZipFile(BytesIO(site.getvalue())) as packed:
        for page in ("session-1.html", f"battle-{battle.slug}.html"):
            [source] = re.findall(r'<image href="([^"]+)"', packed.read(page).decode())
            assert packed.read(source) == bytes(campaign.pictures.get().content)


@pytest.mark.usefixtures("pictures_as_text")
def test_a_players_link_in_a_name_is_on_no_published_map(owner, campaign, link, night):
    Place.objects.filter(name="Birch").update(name=f"/p/{link.token}/")
    svg = owner.get(reverse("recap_picture", args=[campaign.pk, 1, "map"])).text
    assert ("(link removed)" in svg, link.token[:12] in svg) == (True, False)


def test_the_referee_is_told_why_a_recap_has_no_map(owner, campaign, night):
    page = reverse("recap", args=[campaign.pk, 1])
    assert "share the map" not in text_of(owner.get(page))
    campaign.pictures.update(shared=False)
    assert "share the map" in text_of(owner.get(page))


def test_a_large_ground_is_read_once_and_sent_small(owner, campaign, battle, monkeypatch):
    store.replace(campaign, "map", ground((6000, 2000)), shared=True)
    export = battle.url("export_battle") + "?format=file&download"
    assert max(embedded(owner.get(export).text).size) <= 1040
    monkeypatch.delattr(copies, "decoded")
    battle.update(site=Place.objects.get(name="Yew"))
    assert embedded(owner.get(export).text)


@pytest.mark.parametrize("mode", ["1", "P", "LA", "RGBA"])
def test_any_kind_of_picture_has_a_small_copy_and_clear_parts_are_paper(campaign, mode):
    store.replace(campaign, "map", cleaned(factories.picture(image=Image.new(mode, (3000, 1)))))
    picture = campaign.pictures.get()
    part = Image.open(BytesIO(copies.small_part(picture.pk, picture.key, (0.5, 0, 0.9, 1))))
    assert (min(part.getpixel((0, 0))) > 200) == mode.endswith("A")


@pytest.mark.parametrize("seed", range(12))
def test_any_scene_is_sound_and_no_name_hides_another(seed):
    dice = Random(seed)
    size = dice.choice([(1500, 1000), (1000, 1500), (20_000, 40), (40, 20_000), (1, 1)])
    names = ["</svg><!--ground-->", "A & B", "W" * 90, "長安", "Ash"]
    pins = [
        Pin(f"{dice.choice(names)} {n}", dice.choice([0, 1, dice.random()]), dice.random())
        for n in range(dice.choice([2, 8, 200]))
    ]
    trails = [
        Trail(dice.choice(names), "teal", [Stage(*dice.sample(pins, 2), dice.random() < 0.7)])
        for _ in range(dice.choice([0, 3, 30]))
    ]
    terrain = Terrain(
        "key", "image/png", *size, lambda _: factories.picture("JPEG"), dict(enumerate(pins))
    )
    shown = scene(terrain, trails, pins[:1], pins[1:2])
    svg = shown.backdrop.embedded(drawn(shown))
    root = ElementTree.fromstring(svg)
    assert root.get("aria-label") == in_words(shown)
    assert len(root.findall(".//{*}image")) == 1
    assert WIDTH / 4 < shown.backdrop.height < WIDTH * 1.25
    assert png.draw(svg, 100).startswith(b"\x89PNG")
    boxes = []
    for text in root.findall(".//{*}text[@textLength]"):
        x, y = map(float, re.findall(r"[\d.]+", text.get("transform")))
        x, y = x + int(text.get("x")), y + int(text.get("y"))
        boxes.append((x, y, int(text.get("textLength")) / 2))
    assert boxes
    assert all(half <= x <= WIDTH - half for x, _, half in boxes)
    for (x, y, half), (other_x, other_y, other_half) in combinations(boxes, 2):
        assert abs(x - other_x) >= half + other_half or abs(y - other_y) >= 18
