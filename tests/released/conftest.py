"""The database that format version 1 wrote, brought up to date by today's migrations."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

VERSION_1 = Path(__file__).parent / "version-1"
RELEASED = [("campaign", "0001_initial"), ("battles", "0001_initial")]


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


def copy_rows(path):
    """Into PostgreSQL, which gets the released tables from the released migrations."""
    apps = MigrationExecutor(connection).migrate(RELEASED).apps
    models = [model for app, _ in RELEASED for model in apps.get_app_config(app).get_models()]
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


@pytest.fixture(scope="package")
def _upgraded(django_db_setup, django_db_blocker, tmp_path_factory):
    path = shutil.copy(VERSION_1 / "marchwarden.sqlite3", tmp_path_factory.mktemp("released"))
    with django_db_blocker.unblock():
        name = path
        if connection.vendor == "postgresql":
            name = f"{connection.settings_dict['NAME']}_released"
            connection.cursor().execute(f"DROP DATABASE IF EXISTS {name}")
            connection.cursor().execute(f"CREATE DATABASE {name}")
        with connected_to(name):
            if connection.vendor == "postgresql":
                copy_rows(path)
            call_command("migrate", verbosity=0)
    yield name
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock():
            connection.cursor().execute(f"DROP DATABASE {name}")


@pytest.fixture
def upgraded(_upgraded, django_db_blocker, settings):
    """What a test changes in it is rolled back."""
    settings.TIME_ZONE = "UTC"
    with django_db_blocker.unblock(), connected_to(_upgraded), transaction.atomic():
        yield
        transaction.set_rollback(True)
