"""A quick start must come to the same thing as a slow one."""

from tests.servers import Server, Visitor, run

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


def new_site(folder):
    return {"MARCHWARDEN_DATA": str(folder), "DATABASE_URL": ""}


def described(site):
    result = run("shell", "--no-imports", "-c", DESCRIBE, **site)
    assert "campaign_unit" in result.stdout, result.stderr
    return result.stdout.splitlines()


def test_a_new_database_is_what_the_migrations_would_make(tmp_path):
    quick, slow = new_site(tmp_path / "quick"), new_site(tmp_path / "slow")
    with Server(**quick):
        assert run("migrate", **slow).returncode == 0
    assert described(quick) == described(slow)


def test_a_restart_loads_no_migrations_and_no_heavy_library(tmp_path):
    site = new_site(tmp_path)
    with Server(**site):
        pass
    with Server(**site, PYTHONVERBOSE="1") as server:
        assert Visitor(server).get("/login/").status == 200
        loaded = server.errors.read_text()
    assert "import 'waitress'" in loaded
    for name in ("numpy", "openpyxl", "httpx", "tkinter", "campaign.migrations.0001_initial"):
        assert f"import '{name}'" not in loaded
