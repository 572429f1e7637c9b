"""The database that each format version wrote, brought up to date by today's migrations."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.test import override_settings

from tests.table import rolled_back

VERSION_1 = Path(__file__).parent / "version-1"
VERSION_2 = Path(__file__).parent / "version-2"
LAST_MIGRATIONS = {
    VERSION_1: [("campaign", "0001_initial"), ("battles", "0001_initial")],
    VERSION_2: [("campaign", "0013_remember_wounded_share"), ("battles", "0012_find_unfinished")],
}


@contextmanager
def connected_to(name):
    usual = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = name
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = usual


def copy_rows(path, released):
    """Into PostgreSQL, which gets the released tables from the released migrations."""
    apps = MigrationExecutor(connection).migrate(released).apps
    models = [model for app, _ in released for model in apps.get_app_config(app).get_models()]
    with closing(sqlite3.connect(path)) as source, transaction.atomic():
        cursor = connection.cursor()
        for table in (model._meta.db_table for model in models):
            rows = source.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{name}"' for name, *_ in rows.description)
            with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def upgrade(version, folder):
    """The name of a database that holds an upgraded copy."""
    name = path = shutil.copy(version / "marchwarden.sqlite3", folder)
    if connection.vendor == "postgresql":
        name = f"{connection.settings_dict['NAME']}_{version.name.replace('-', '_')}"
        connection.cursor().execute(f"DROP DATABASE IF EXISTS {name}")
        connection.cursor().execute(f"CREATE DATABASE {name}")
    with connected_to(name):
        if connection.vendor == "postgresql":
            copy_rows(path, LAST_MIGRATIONS[version])
        call_command("migrate", verbosity=0)
    return name


@pytest.fixture(scope="session")
def opened(django_db_setup, django_db_blocker, tmp_path_factory):
    """Opens a version's database, which is upgraded once. What a test changes is rolled back."""
    names = {}

    @contextmanager
    def opened(version):
        with django_db_blocker.unblock(), override_settings(TIME_ZONE="UTC"):
            if version not in names:
                names[version] = upgrade(version, tmp_path_factory.mktemp(version.name))
            with connected_to(names[version]), rolled_back():
                yield

    yield opened
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock():
            for name in names.values():
                connection.cursor().execute(f"DROP DATABASE {name}")


@pytest.fixture
def version_1(opened):
    with opened(VERSION_1):
        yield


@pytest.fixture
def version_2(opened):
    with opened(VERSION_2):
        yield
