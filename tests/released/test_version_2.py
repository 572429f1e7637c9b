"""Commit 3768d2e wrote version-2/: a database, its downloads, its figures and what its pages said.

Its units were moved, split and merged in every way, and each such change's reason says how.
"""

import json
from fractions import Fraction
from hashlib import sha256

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from campaign.models import Campaign, Domain, Referee, Unit
from tests import factories, sheets, table
from tests.campaign.time import war
from tests.released.conftest import VERSION_2
from tests.released.figures import figures, headcounts
from tests.released.pages import facts, logged_in, own_words, said_on_every_page

SAID = json.loads((VERSION_2 / "said.json").read_bytes())
FIGURES = json.loads((VERSION_2 / "figures.json").read_bytes())
FILE = (VERSION_2 / "campaign.json").read_bytes()
SECRETS = ("Nightjar", "Ashen", "Owl company", "Night Paddlers", "Mole sappers", "Cellar guard")
SECRETS += ("Smugglers", "Pale Thegn", "Grave Wardens", "Night at the Barrow", "Behind the screen")
SECRETS += ("goaded", "Not told yet")
# Version 2 listed a unit as archived in each army that it had left (and so its captives).
MOVED_OUT = {
    "/c/1/captives/": {"The fen reserve"},
    "/c/1/armies/5/": {"Punt Men", "Lamplighters", "Fowlers"},
    "/c/1/armies/6/": {"Toll Keepers"},
    "/c/1/armies/7/": {"Cellar guard", "Reed Spears"},
    "/c/1/armies/8/": {"Dyke Pikes", "Wildfowl Bows"},
    "/c/1/armies/9/": {"1", "Carters"},
    "/c/1/armies/10/": {"1", "Mole sappers"},
}
# It also listed the enemy's dead in the History of an army and its domain.
NOT_THEIRS = {"/c/1/armies/5/history/": {"Wigstan"}, "/c/1/domains/3/history/": {"Wigstan"}}
# It gave the wages and income of what is hidden apart from the rest.
PAID_APART = {"/c/1/domains/3/": {"1,692.5", "122", "690.5"}}
# Its recaps had the table's estimates where the referee now reads on, and summed 34 and 12.
RETOLD = {
    "/c/1/sessions/1/recap/": {"40", "50", "70", "150"},
    "/c/1/sessions/2/recap/": {"50", "150"},
    "/c/1/sessions/3/recap/": {"40", "50", "100"},
    "/c/1/sessions/4/recap/": {"30", "40", "50", "70", "100"},
    "/p/MagsyOnutDbRvAdblu8-gs2I/sessions/1/": {"46"},
}
# Taking these moves back, it left later recruits and freed captives behind, and lost a new type.
NOW_WHOLE = {
    "49": [
        ("Éowa’s host", ["Heavy infantry", 23, 0], ["Heavy infantry", 28, 0]),
        ("The bridge watch", ["Heavy infantry", 5, 0], None),
    ],
    "82": [
        ("The dyke wardens", ["Medium infantry", 37, 9], ["Medium infantry", 44, 9]),
        ("The salt carriers", ["Medium infantry", 7, 0], None),
    ],
    "90": [("The dyke wardens", ["Archers", 23, 0], ["Light infantry", 23, 0])],
}


@pytest.fixture
def original(version_2):
    return Campaign.objects.get()


@pytest.fixture
def aldith(version_2):
    return logged_in("aldith")


@pytest.fixture(params=["database", "file"])
def old(request, original):
    if request.param == "database":
        return original
    return restore(FILE, Referee.objects.get(username="aldith"))


def test_every_figure_is_as_it_was(old):
    assert figures(old) == FIGURES["now"]


def test_time_passes_as_it_would_have(old, aldith):
    war.let_pass(aldith, old, 40)
    then = FIGURES["40_days_later"]
    # Version 2 left out 122 for hidden troops, and 75 from hidden places.
    paid = str(Fraction(then["purses"]["Fenwick"]) - 122 + 75)
    assert figures(old) == then | {"purses": then["purses"] | {"Fenwick": paid}}


def test_moves_can_still_be_taken_back(original, aldith):
    now = headcounts(original)
    for pk, change in FIGURES["taken_back"].items():
        with table.rolled_back():
            table.submit(aldith, reverse("take_back_posting", args=[original.pk, pk]))
            expected = now | change["armies"]
            for army, was, right in NOW_WHOLE.get(pk, ()):
                expected[army] = sorted(
                    filter(None, (right if u == was else u for u in expected[army]))
                )
            assert headcounts(original) == expected, change["reason"]


def test_every_units_note_is_as_it_was(old):
    noted = Unit.objects.filter(campaign=old, archived=False).exclude(note="")
    assert dict(noted.values_list("key", "note")) == SAID["unit_notes"]


def test_every_picture_is_as_it_was(aldith):
    for address, digest in SAID["pictures"].items():
        assert sha256(aldith.get(address).content).hexdigest() == digest


@pytest.mark.parametrize("readers", ["referees", "players"])
def test_every_page_and_export_says_what_it_said(version_2, readers):
    referee, words = logged_in("brun"), own_words()
    for address, lines in SAID[readers].items():
        now = said_on_every_page(Client() if address.startswith("/p/") else referee, address)
        gone = (MOVED_OUT | NOT_THEIRS | PAID_APART | RETOLD).get(address, set())
        assert facts(lines, words) - facts(now, words) == gone, address


def test_every_units_history_says_what_it_said(aldith):
    words = own_words()
    for key, lines in SAID["units"].items():
        unit = Unit.objects.get(key=key, archived=False)
        now = said_on_every_page(aldith, unit.get_absolute_url())
        assert facts(lines, words) - facts(now, words) == set(), unit


def test_every_secret_is_still_kept(aldith):
    known = "".join(aldith.get(address).text for address in SAID["referees"])
    told = "".join(aldith.get(address).text for address in SAID["players"])
    assert [name for name in SECRETS if name not in known or name in told] == []


@pytest.mark.parametrize(
    ("domain", "rival", "secret"),
    [("Fenwick", "Saltmere", "Carts on the ford road"), ("Saltmere", "Fenwick", "said to be ill")],
)
def test_rival_players_still_read_only_their_own(original, domain, rival, secret):
    def told(name):
        link = original.links.get(domain__name=name).get_absolute_url()
        return "".join(Client().get(at).text for at in SAID["players"] if at.startswith(link))

    assert secret in told(domain)
    assert secret not in told(rival)


def test_a_replaced_and_a_revoked_link_open_nothing_until_they_are_brought_back(original, aldith):
    assert [Client().get(address).status_code for address in SAID["retired_links"]] == [404, 404]
    link = original.retired_links.get(domain__name="Fenwick")
    aldith.post(reverse("bring_back_link", args=[original.pk, link.pk]))
    assert Client().get(f"/p/{link.token}/").status_code == 200


def test_each_domain_that_has_had_a_link_is_the_players(original):
    ever = {link.domain for link in (*original.links.all(), *original.retired_links.all())} - {None}
    assert set(Domain.objects.filter(linked=True)) == ever
    assert len(ever) == 3


def test_its_open_battle_plays_on(old):
    battle = old.battles.get(status="open")
    table.resolve(battle)
    assert table.post_losses(battle).status == "posted"


def test_its_campaign_file_restores_to_the_same_campaign(original):
    copy = restore(FILE, Referee.objects.first())
    Domain.objects.update(linked=False)  # that file said nothing of links
    assert json.loads(write(copy)) == json.loads(write(original))


@pytest.mark.parametrize("name", ["roster.csv", "roster.xlsx"])
def test_its_downloaded_rosters_still_import(original, aldith, name):
    def file():
        return SimpleUploadedFile(name, (VERSION_2 / name).read_bytes())

    assert "This changes nothing" in table.text_of(sheets.preview(aldith, original, file=file()))
    blank = factories.campaign_of(Referee.objects.get(username="aldith"))
    sheets.bring_in(aldith, blank, file=file())
    assert headcounts(blank) == headcounts(original)
