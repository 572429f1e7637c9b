"""Commit 0d2cc70 wrote version-1/: a database, its campaign file, and what its pages said."""

import json

import pytest
from django.test import Client

from battles.backup.restore import restore
from battles.backup.write import write
from battles.models import Battle
from campaign.ledger import strength
from campaign.models import Campaign, Domain, Referee
from tests import table
from tests.released.conftest import VERSION_1
from tests.released.pages import facts, logged_in, own_words, said

SAID = json.loads((VERSION_1 / "said.json").read_text("utf-8"))
SECRETS = ("Ashen", "Nightjar", "Mole", "Owl scouts", "Cellar guard", "Hrafn the Lame", "crypt")
MOVED_OUT = {"/c/1/armies/3/": {"Eel-men"}}  # and no longer listed as archived there


def test_every_headcount_is_as_it_was(version_1):
    campaign = Campaign.objects.get()
    units = {str(u.pk): [u.heads, u.wounded] for u in strength.unit_counts(campaign=campaign)}
    # Row 14 is what a moved unit left behind. They are one unit now.
    assert units | {"14": [0, 0]} == SAID["headcounts"]
    held = {str(band.pk): band.heads for band in strength.captives_held(campaign)}
    assert held == SAID["captives"]


@pytest.mark.parametrize("readers", ["referees", "players"])
def test_every_page_and_export_says_what_it_said(version_1, readers):
    referee, words = logged_in("brun"), own_words()
    for address, lines in SAID[readers].items():
        client = Client() if address.startswith("/p/") else referee
        now = said(client.get(address))
        if address.endswith("/domain/"):  # its history has a page of its own now
            now += said(client.get(address.replace("/domain/", "/history/")))
        assert facts(lines, words) - facts(now, words) == MOVED_OUT.get(address, set()), address


def test_the_enemys_figures_are_as_rough_as_they_were(version_1):
    stored = json.loads((VERSION_1 / "campaign.json").read_bytes())["battles"]
    expected = {each["slug"]: "exact" if each["revealed"] else "rough" for each in stored}
    assert dict(Battle.objects.values_list("slug", "enemy_figures")) == expected
    assert set(expected.values()) == {"exact", "rough"}


def test_every_secret_is_still_kept(version_1):
    referee = logged_in("aldith")
    known = "".join(referee.get(address).text for address in SAID["referees"])
    told = "".join(referee.get(address).text for address in SAID["players"])
    assert [name for name in SECRETS if name not in known or name in told] == []


def test_its_battles_play_on(version_1):
    unfinished = Battle.objects.exclude(status="posted").filter(archived=False).order_by("pk")
    assert len(unfinished) == 5
    for battle in unfinished:
        if battle.status == "open":
            table.resolve(battle)
        assert logged_in("aldith").get(battle.url("aftermath")).status_code == 200
    assert table.post_losses(unfinished.get(title="On Paper")).status == "posted"


def test_its_campaign_file_restores_to_the_same_campaign(version_1):
    original = Campaign.objects.get()
    Domain.objects.update(linked=False)  # that file said nothing of links
    copy = restore((VERSION_1 / "campaign.json").read_bytes(), Referee.objects.first())
    files = [json.loads(write(each)) for each in (copy, original)]
    for file in files:  # a unit's key is drawn by chance
        assert len({unit.pop("key") for unit in file["units"]}) == len(file["units"])
    assert files[0] == files[1]
