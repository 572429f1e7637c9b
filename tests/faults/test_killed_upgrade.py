"""The copy from before an upgrade is never of a database that is half upgraded."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

from tests.released.conftest import VERSION_2
from tests.servers import MARCHWARDEN, environment, run

DIE = """
import os
from django.db.migrations.executor import MigrationExecutor as Executor
apply, done = Executor.apply_migration, []
def apply_two(*args, **more):
    if len(done) == 2: os._exit(9)
    done.append(1)
    return apply(*args, **more)
Executor.apply_migration = apply_two
"""


def killed(folder):
    command = [*MARCHWARDEN[:-1], DIE + MARCHWARDEN[-1], "migrate"]
    env = environment(MARCHWARDEN_DATA=str(folder), DATABASE_URL="")
    assert subprocess.run(command, env=env, capture_output=True, timeout=120).returncode == 9


def applied(path):
    with closing(sqlite3.connect(path)) as opened:
        return opened.execute("SELECT app, name FROM django_migrations").fetchall()


def test_a_killed_upgrade_keeps_to_its_first_copy(tmp_path):
    released = applied(shutil.copy(VERSION_2 / "marchwarden.sqlite3", tmp_path))
    killed(tmp_path)
    killed(tmp_path)
    finished = run("migrate", MARCHWARDEN_DATA=str(tmp_path), DATABASE_URL="")
    (copy,) = tmp_path.glob("backups/*")
    assert (finished.returncode, applied(copy)) == (0, released)
    assert f"copied to {copy}" in finished.stdout


def test_a_copy_that_was_put_back_by_hand_is_copied_again(tmp_path):
    for _ in range(2):
        for path in tmp_path.glob("marchwarden.sqlite3*"):
            path.unlink()
        released = applied(shutil.copy(VERSION_2 / "marchwarden.sqlite3", tmp_path))
        killed(tmp_path)
    assert [applied(copy) for copy in tmp_path.glob("backups/*.sqlite3")] == [released] * 2
