"""What holds for every release alike."""

import json
from hashlib import sha256

import pytest
from django.apps import apps
from django.conf import settings
from django.test import Client

from campaign.models import Invitation, Referee
from tests import factories
from tests.released.conftest import LAST_MIGRATIONS

RELEASED_MIGRATIONS = {
    "campaign/migrations/0001_initial.py": "8e41268bff94578e",
    "campaign/migrations/0002_count_updates.py": "e208272dbaf45b05",
    "campaign/migrations/0003_keep_history_as_it_was.py": "df62db975b20edcd",
    "campaign/migrations/0004_stamp_records.py": "4fbf9f9bfe272164",
    "campaign/migrations/0005_rename_holdings.py": "d8a3eb2296efdc91",
    "campaign/migrations/0006_find_commanders.py": "a467d221ad96bacc",
    "campaign/migrations/0007_keep_time.py": "b822599dc637e73e",
    "campaign/migrations/0008_revise_rosters.py": "a29009e87e837ae6",
    "campaign/migrations/0009_trace_moves.py": "846ffa8349f96ff8",
    "campaign/migrations/0010_tell_more.py": "f97e64fa628f69e9",
    "campaign/migrations/0011_seat_players.py": "16c81cbb2d6dbbbe",
    "campaign/migrations/0012_find_postings_by_battle.py": "fe4f31bc7ba9abb8",
    "campaign/migrations/0013_remember_wounded_share.py": "173eae2e5a209fdf",
    "battles/migrations/0001_initial.py": "e32a0d9094f051b3",
    "battles/migrations/0002_override_hidden.py": "2f5d719575565b3e",
    "battles/migrations/0003_derive_hidden.py": "d5a8400f2b22027d",
    "battles/migrations/0004_drop_copied_hidden.py": "5b2991016cfa76d8",
    "battles/migrations/0005_keep_days.py": "878c5f8de55d5fae",
    "battles/migrations/0006_correct_names.py": "446ce878ecdd5f98",
    "battles/migrations/0007_tell_more.py": "a410bc38c7c575c3",
    "battles/migrations/0008_choose_enemy_figures.py": "21117c545d17a96d",
    "battles/migrations/0009_post_to_discord.py": "76c66a6face310d4",
    "battles/migrations/0010_seat_players.py": "5a7f2673586dd2d3",
    "battles/migrations/0011_tell_of_sightings.py": "633f05db46f4a21e",
    "battles/migrations/0012_find_unfinished.py": "092b0487e3d015b3",
}


@pytest.fixture(params=LAST_MIGRATIONS, ids=lambda version: version.name)
def version(request, opened):
    with opened(request.param):
        yield request.param


@pytest.mark.parametrize("path", RELEASED_MIGRATIONS)
def test_a_released_migration_is_never_edited(path):
    text = (settings.ASSETS / path).read_text("utf-8")
    assert sha256(text.encode()).hexdigest()[:16] == RELEASED_MIGRATIONS[path]


def test_every_note_is_as_it_was(version):
    for column, texts in json.loads((version / "said.json").read_bytes())["writing"].items():
        label, _, field = column.rpartition(".")
        rows = apps.get_model(label).objects.filter(pk__in=texts).values_list("pk", field)
        assert {str(pk): text for pk, text in rows} == texts


def test_the_referees_can_still_log_in(version):
    for name, owner in (("aldith", True), ("brun", False)):
        typed = {"username": name, "password": factories.PASSWORD}
        assert Client().post("/login/", typed).status_code == 302
        assert Referee.objects.get(username=name).memberships.get().owner == owner
    assert Invitation.objects.count() == 1
