"""Copies of the SQLite database, safe to take while the server runs."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from campaign.project.failures import DISK_FULL, damaged_database, is_disk_full


def usual_path(label: str) -> Path:
    folder = settings.DATA / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{label}-{datetime.now():%Y-%m-%d-%H%M%S-%f}.sqlite3"


def copy_database(target: Path) -> None:
    # An interrupted or damaged copy must not pass for a backup.
    partial = target.with_name(target.name + ".partial")
    source = str(settings.DATABASES["default"]["NAME"])
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        try:
            with (
                closing(sqlite3.connect(source)) as original,
                closing(sqlite3.connect(partial)) as copy,
            ):
                original.backup(copy)
                # Pages are copied unread, so damage is copied too.
                if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                    raise CommandError(damaged_database())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, sqlite3.OperationalError) as error:
        why = DISK_FULL if is_disk_full(error) else f"{getattr(error, 'strerror', error)}."
        raise CommandError(f"Cannot write {target}: {why}") from error


def before_migrating(plan: list[Any] | None = None, **_: Any) -> None:
    if plan and connection.vendor == "sqlite" and connection.introspection.table_names():
        target = usual_path("before-upgrade")
        copy_database(target)
        print(f"Before upgrading, the database was copied to {target}")
