"""Photos in reports, and the map that players get."""

from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from PIL import Image

from battles.backup.restore import restore
from battles.backup.write import write
from campaign.models import Picture, Place
from campaign.pictures import store
from campaign.pictures.cleaning import cleaned
from campaign.places import marches
from tests import factories, table
from tests.table import form_data, submit, text_of


def upload(size=(60, 40)):
    Image.new("RGB", size).save(file := BytesIO(), "JPEG")
    return SimpleUploadedFile("table.jpg", file.getvalue())


@pytest.fixture
def battle(campaign):
    battle = table.begin(campaign, "30 levy", "30 levy")
    table.fight(battle, 10, 11)
    battle.update(shared=True)
    return battle


@pytest.fixture
def home(campaign):
    return campaign.links.create().get_absolute_url()


def reaches(home, picture):
    return Client().get(f"{home}pictures/{picture.key}/").status_code == 200


def test_photos_are_scaled_captioned_and_backed_up(owner, referee, battle, home):
    typed = {"pictures": [upload((4000, 3000)), upload()], "caption": "<Dusk>", "moment": "Round 1"}
    submit(owner, battle.url("add_photos"), typed)
    assert [(p.width, p.height) for p in Picture.objects.order_by("pk")] == [(1600, 1200), (60, 40)]
    assert text_of(Client().get(f"{home}battles/{battle.slug}/")).count("<Dusk>") == 2
    copy = restore(write(battle.campaign), referee).battles.get()
    assert list(copy.photos.values_list("caption", "moment")) == [("<Dusk>", "Round 1")] * 2


def test_a_bad_photo_adds_none_and_keeps_the_caption(owner, battle):
    typed = {"pictures": [upload(), SimpleUploadedFile("x.png", b"<svg/>")], "caption": "Dusk"}
    assert form_data(submit(owner, battle.url("add_photos"), typed))["caption"] == "Dusk"
    assert not Picture.objects.exists()


def test_a_photo_reaches_players_only_while_it_and_its_battle_are_shared(owner, battle, home):
    changed = battle.changed
    submit(owner, battle.url("add_photos"), {"pictures": [upload()], "private": "on"})
    picture = Picture.objects.get()
    battle.refresh_from_db()
    assert (reaches(home, picture), battle.changed) == (False, changed)
    submit(owner, battle.url("edit_photo", picture.key), {"private": None})
    assert reaches(home, picture)
    battle.update(shared=False)
    assert not reaches(home, picture)
    submit(owner, battle.url("edit_photo", picture.key), {"remove": ""})
    assert not Picture.objects.exists()


def test_the_map_is_private_until_shared_and_so_is_its_replacement(owner, campaign, home):
    store.replace(campaign, "map", cleaned(factories.picture()))
    own = Picture.objects.get()
    assert (Client().get(f"{home}map/").status_code, reaches(home, own)) == (404, False)
    owner.post(reverse("share_map", args=[campaign.pk, own.key]), {"share": ""})
    assert (own.key in Client().get(f"{home}map/").text, reaches(home, own)) == (True, True)
    submit(owner, reverse("players_map", args=[campaign.pk]), {"players_picture": upload()})
    theirs = Picture.objects.get(role="players-map")
    assert (reaches(home, own), reaches(home, theirs)) == (False, True)
    owner.post(reverse("share_map", args=[campaign.pk, theirs.key]), {"stop": ""})
    store.replace(campaign, "map", cleaned(factories.picture()))
    assert Client().get(f"{home}map/").status_code == 404


def test_a_players_map_has_open_places_and_their_own_armies(campaign, home):
    store.replace(campaign, "map", cleaned(factories.picture()), shared=True)
    ours, theirs = (factories.army_of(campaign, {"Levy": 70}, name=n) for n in ("Ours", "Theirs"))
    factories.unit_of(ours, 3, hidden=True)
    ford = Place.objects.create(campaign=campaign, name="Ford", x=0.5, y=0.5, domain=theirs.domain)
    Place.objects.create(campaign=campaign, name="Lair", x=0.1, y=0.1, hidden=True)
    for army in (ours, theirs):
        marches.march(army, ford, 0)
    own = campaign.links.create(domain=ours.domain).get_absolute_url()
    for address, seen in ((home, ["Ford"]), (own, ["Ford", "Ours", "70 fit"])):
        text = Client().get(f"{address}map/").text
        words = "Ford", "Lair", "Ours", "70 fit", "Theirs", theirs.domain.name
        assert [each for each in words if each in text] == seen
