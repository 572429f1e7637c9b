"""Copies of the SQLite database, safe to take while the server runs."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder


def usual_path(label: str) -> Path:
    folder = settings.DATA / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{label}-{datetime.now():%Y-%m-%d-%H%M%S-%f}.sqlite3"


def copy_database(target: Path) -> None:
    # An interrupted copy must not pass for a backup.
    partial = target.with_name(target.name + ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    connection.ensure_connection()
    with closing(sqlite3.connect(partial)) as copy:
        connection.connection.backup(copy)
    partial.replace(target)


def before_migrating(plan: list[Any] | None = None, **_: Any) -> None:
    if plan and connection.vendor == "sqlite" and MigrationRecorder(connection).has_table():
        target = usual_path("before-upgrade")
        copy_database(target)
        print(f"Before upgrading, the database was copied to {target}")
