"""The commands in docs/hosting.md, run on a database that was upgraded after its dump."""

import os
import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from django.db import connection

from tests import needs
from tests.released.conftest import LAST_MIGRATIONS, VERSION_2, connected_to, copy_rows
from tests.servers import run

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="DATABASE_URL is not set")
HOSTING = Path(__file__).parent.parent / "docs" / "hosting.md"
NAME = f"documented_{os.getpid()}"
# In place of Docker: the container's programs are this computer's, and its /tmp is ./container.
DOCKER = """
docker() {
  case $2 in
    exec) shift 3; "$@" ;;
    cp) cp "${3#database:}" "${4#database:}" ;;
    stop | start) ;;
    *) return 1 ;;
  esac
}
"""


def url_of(name):
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=name).geturl()


def rows(name, query):
    with psycopg.connect(url_of(name)) as opened:
        return opened.execute(query).fetchall()


def contents(name):
    tables = rows(name, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    with psycopg.connect(url_of(name)) as opened:
        return {t: sorted(opened.execute(f"SELECT t::text FROM {t} t")) for (t,) in tables}


def documented(program, docker, folder):
    blocks = re.findall(r"```sh\n(.*?)```", HOSTING.read_text(encoding="utf-8"), re.DOTALL)
    (script,) = (b for b in blocks if program in b and ("docker" in b) == docker)
    assert not set(script) & set("<>|")  # Windows PowerShell 5 would treat the dump as text
    script = script.replace("-U marchwarden", "").replace("/tmp/", "container/")
    script = re.sub(r"\bmarchwarden(?=_|\s|\")", NAME, script)
    given = connection.settings_dict
    env = os.environ | {f"PG{key}": str(given[key]) for key in ("HOST", "PORT", "USER", "PASSWORD")}
    env |= {"DATABASE_URL": url_of(NAME), "RESTORED_URL": url_of(f"{NAME}_restored")}
    command = [needs.program("bash"), "-ec", DOCKER + script]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def _released(transactional_db):
    needs.program("pg_dump")
    connection.cursor().execute(f"CREATE DATABASE {NAME}")
    try:
        with connected_to(NAME):
            copy_rows(VERSION_2 / "marchwarden.sqlite3", LAST_MIGRATIONS[VERSION_2])
        yield
    finally:
        for name in (NAME, f"{NAME}_restored", f"{NAME}_replaced"):
            connection.cursor().execute(f"DROP DATABASE IF EXISTS {name}")


@pytest.mark.usefixtures("_released")
@pytest.mark.parametrize("docker", [False, True], ids=["plain", "docker"])
def test_a_dump_from_before_an_upgrade_is_restored_whole(tmp_path, docker):
    (tmp_path / "container").mkdir()
    before = contents(NAME)
    documented("pg_dump", docker, tmp_path)
    (tmp_path / "container" / "marchwarden.dump").unlink(missing_ok=True)
    assert run("migrate", DATABASE_URL=url_of(NAME)).returncode == 0
    upgraded = contents(NAME)

    documented("pg_restore", docker, tmp_path)
    restored, replaced = (NAME, f"{NAME}_replaced") if docker else (f"{NAME}_restored", NAME)
    assert contents(restored) == before != upgraded
    assert contents(replaced) == upgraded
    again = run("migrate", DATABASE_URL=url_of(restored))
    assert again.returncode == 0, again.stderr
