"""Commit 0d2cc70 wrote version-1/: a database, its campaign file, and what its pages said."""

import json
import re
from hashlib import sha256

import pytest
from django.apps import apps
from django.conf import settings
from django.test import Client

from battles.backup.restore import restore
from battles.backup.write import write
from battles.models import Battle, Step
from campaign.ledger import strength
from campaign.models import Army, Campaign, Character, Domain, Invitation, Place, Referee, Unit
from tests import factories, table
from tests.released.conftest import VERSION_1
from tests.released.pages import said

SAID = json.loads((VERSION_1 / "said.json").read_text("utf-8"))
SECRETS = ("Ashen", "Nightjar", "Mole", "Owl scouts", "Cellar guard", "Hrafn the Lame", "crypt")
RELEASED_MIGRATIONS = {
    "campaign": "8e41268bff94578e",
    "battles": "e32a0d9094f051b3",
}


def facts(lines):
    """The figures on a page, and the campaign's own names and notes. Other words may improve.

    So estimates are exempt, since version 1 spelt them out. An enemy's estimated losses, which
    could contradict its estimated strength, are now a share.
    """
    text = "\n".join(line for line in lines if "Strength over time" not in line)
    text = text.replace("&#33;", "!")  # an escape, not a figure
    models = Army, Character, Domain, Place, Unit
    names = {name for model in models for name in model.objects.values_list("name", flat=True)}
    names |= set(Battle.objects.values_list("title", flat=True))
    names |= set(Step.objects.values_list("note", flat=True))
    # History now gives a change its session's date.
    figures = re.findall(r"\d+(?:[,./]\d+)*", re.sub(r"(?m)^(Session \d+) · .*", r"\1", text))
    return {name for name in names if name.casefold() in text.casefold()} | set(figures)


def logged_in(name):
    client = Client()
    client.force_login(Referee.objects.get(username=name), factories.BACKEND)
    return client


@pytest.mark.parametrize("app", RELEASED_MIGRATIONS)
def test_a_released_migration_is_never_edited(app):
    text = (settings.ASSETS / app / "migrations" / "0001_initial.py").read_text("utf-8")
    assert sha256(text.encode()).hexdigest()[:16] == RELEASED_MIGRATIONS[app]


def test_every_headcount_is_as_it_was(upgraded):
    campaign = Campaign.objects.get()
    units = {str(u.pk): [u.heads, u.wounded] for u in strength.unit_counts(campaign=campaign)}
    assert units == SAID["headcounts"]
    held = {str(band.pk): band.heads for band in strength.captives_held(campaign)}
    assert held == SAID["captives"]


def test_every_note_is_as_it_was(upgraded):
    for column, texts in SAID["writing"].items():
        label, _, field = column.rpartition(".")
        rows = apps.get_model(label).objects.filter(pk__in=texts).values_list("pk", field)
        assert {str(pk): text for pk, text in rows} == texts


@pytest.mark.parametrize("readers", ["referees", "players"])
def test_every_page_and_export_says_what_it_said(upgraded, readers):
    referee = logged_in("brun")
    for address, lines in SAID[readers].items():
        client = Client() if address.startswith("/p/") else referee
        now = said(client.get(address))
        if address.endswith("/domain/"):  # its history has a page of its own now
            now += said(client.get(address.replace("/domain/", "/history/")))
        assert facts(lines) - facts(now) == set(), address


def test_the_enemys_figures_are_as_rough_as_they_were(upgraded):
    stored = json.loads((VERSION_1 / "campaign.json").read_bytes())["battles"]
    expected = {each["slug"]: "exact" if each["revealed"] else "rough" for each in stored}
    assert dict(Battle.objects.values_list("slug", "enemy_figures")) == expected
    assert set(expected.values()) == {"exact", "rough"}


def test_every_secret_is_still_kept(upgraded):
    referee = logged_in("aldith")
    known = "".join(referee.get(address).text for address in SAID["referees"])
    told = "".join(referee.get(address).text for address in SAID["players"])
    assert [name for name in SECRETS if name not in known or name in told] == []


def test_the_referees_can_still_log_in(upgraded):
    for name, owner in (("aldith", True), ("brun", False)):
        typed = {"username": name, "password": factories.PASSWORD}
        assert Client().post("/login/", typed).status_code == 302
        assert Referee.objects.get(username=name).memberships.get().owner == owner
    assert Invitation.objects.count() == 1


def test_its_battles_play_on(upgraded):
    unfinished = Battle.objects.exclude(status="posted").filter(archived=False).order_by("pk")
    assert len(unfinished) == 5
    for battle in unfinished:
        if battle.status == "open":
            table.resolve(battle)
        assert logged_in("aldith").get(battle.url("aftermath")).status_code == 200
    assert table.post_losses(unfinished.get(title="On Paper")).status == "posted"


def test_its_campaign_file_restores_to_the_same_campaign(upgraded):
    original = Campaign.objects.get()
    copy = restore((VERSION_1 / "campaign.json").read_bytes(), Referee.objects.first())
    files = [json.loads(write(each)) for each in (copy, original)]
    for file in files:  # a unit's key is drawn by chance
        assert len({unit.pop("key") for unit in file["units"]}) == len(file["units"])
    assert files[0] == files[1]
