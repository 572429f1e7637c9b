"""The copy that is taken before an upgrade changes a SQLite database."""

import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from campaign.project import copies
from campaign.project.snapshots import copy_database


def _note() -> Path:
    """There while an upgrade is under way: its copy, and the migrations that it set out to run."""
    return settings.DATA / "upgrading.json"


def _interrupted() -> str | None:
    """The copy from before a half-done upgrade, which is "" if the database was new."""
    try:
        note = json.loads(_note().read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    # The note alone proves nothing: the copy may have been put back by hand, and used since.
    applied = MigrationRecorder(connection).applied_migrations()
    half_done = {tuple(step) in applied for step in note["steps"]} == {True, False}
    lost = note["copy"] and not (copies.folder() / note["copy"]).exists()
    return note["copy"] if half_done and not lost else None


def before_migrating(plan: list[Any] | None = None, **_: Any) -> None:
    if not plan or connection.vendor != "sqlite":
        return
    if (name := _interrupted()) is None:
        name = ""
        if connection.introspection.table_names():
            copy_database(target := copies.usual_path(copies.UPGRADE))
            name = target.name
        steps = [(migration.app_label, migration.name) for migration, _backwards in plan]
        _note().write_text(json.dumps({"copy": name, "steps": steps}), encoding="utf-8")
    if name:
        print(f"Before upgrading, the database was copied to {copies.folder() / name}")


def after_migrating(**_: Any) -> None:
    _note().unlink(missing_ok=True)
