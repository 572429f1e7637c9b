import shutil
from pathlib import Path
from random import Random

import pytest
from django.core.cache import cache
from django.db import connection
from hypothesis import HealthCheck, settings

from battles.exports import png
from battles.play import steps
from battles.sample.building import add_sample
from campaign.project import copies, daily
from tests import factories, routes

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    usual = Path(__file__).parent / "cases"
    parser.addoption("--cases", type=Path, default=usual, help="a folder of reference cases")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each worker has a data folder of its own, where a server looks for SQLite's usual file."""
    if connection.vendor != "sqlite":
        request.getfixturevalue("django_db_modify_db_settings_parallel_suffix")


@pytest.fixture(autouse=True)
def _same_start(monkeypatch):
    monkeypatch.setattr(steps, "CHANCE", Random(1220))
    cache.clear()


@pytest.fixture
def referee(db):
    return factories.Referee()


@pytest.fixture
def campaign(referee):
    return factories.campaign_of(referee)


@pytest.fixture
def sample(referee):
    return add_sample(referee)


@pytest.fixture
def furnished(sample):
    """The sample campaign, with something for every address to show."""
    return routes.add_columns(routes.furnish(sample))


@pytest.fixture
def owner(client, referee):
    """A browser in which the campaign's owner is logged in."""
    client.force_login(referee, factories.BACKEND)
    return client


@pytest.fixture
def backups(transactional_db, referee, monkeypatch):
    """Their folder, not yet made, on a day not yet used. The referee is the site's first."""
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite is copied.")
    monkeypatch.setattr(daily, "todays", daily.DailyCopy())
    shutil.rmtree(copies.folder(), ignore_errors=True)
    return copies.folder()


@pytest.fixture
def pictures_as_text(monkeypatch):
    """A PNG is drawn from its SVG alone, in which a secret can be seen."""
    monkeypatch.setattr(png, "draw", lambda svg: svg.encode())
