"""A quick start must come to the same thing as a slow one."""

from uuid import uuid4

import pytest
from django.db import connection

from tests.servers import Server, Visitor, environment, run

DESCRIBE = """
from django.db import connection
look, cursor = connection.introspection, connection.cursor()
for table in sorted(look.table_names()):
    print(table, cursor.execute(f"SELECT count(*) FROM {table}").fetchone())
    for line in sorted(map(str, look.get_table_description(cursor, table))):
        print(table, line)
    rules = look.get_constraints(cursor, table).values()
    for line in sorted(str(sorted(rule.items())) for rule in rules):
        print(table, line)
"""


@pytest.fixture
def new_site(tmp_path, transactional_db):
    """Makes settings for an empty database, of the kind that the tests are using."""
    names = []

    def make():
        name, url = f"new_{uuid4().hex}", ""
        if connection.vendor == "postgresql":
            connection.cursor().execute(f"CREATE DATABASE {name}")
            names.append(name)
            own = connection.settings_dict["NAME"]
            url = environment()["DATABASE_URL"].replace(f"/{own}", f"/{name}")
        return {"MARCHWARDEN_DATA": str(tmp_path / name), "DATABASE_URL": url}

    yield make
    for name in names:
        connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def described(site):
    result = run("shell", "--no-imports", "-c", DESCRIBE, **site)
    assert "campaign_unit" in result.stdout, result.stderr
    return result.stdout.splitlines()


def test_a_new_database_is_what_the_migrations_would_make(new_site):
    quick, slow = new_site(), new_site()
    with Server(**quick):
        assert run("migrate", **slow).returncode == 0
    assert described(quick) == described(slow)


def test_a_restart_loads_no_migrations_and_no_heavy_library(new_site):
    site = new_site()
    with Server(**site):
        pass
    with Server(**site, PYTHONVERBOSE="1") as server:
        assert Visitor(server).get("/login/").status == 200
        loaded = server.errors.read_text()
    assert "import 'waitress'" in loaded
    for name in ("numpy", "openpyxl", "httpx", "tkinter", "campaign.migrations.0001_initial"):
        assert f"import '{name}'" not in loaded
