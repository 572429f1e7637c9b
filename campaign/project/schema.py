"""Bringing the database up to date at a start."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.recorder import MigrationRecorder

_LOCK = 1221


def bring_up_to_date() -> None:
    # Asking `migrate` would load every migration, only to find that there is nothing to do.
    if MigrationRecorder(connection).applied_migrations().keys() == _on_disk():
        return
    with _in_turn():
        # On PostgreSQL, the models would give some keys other sizes than the migrations do.
        if connection.vendor == "sqlite" and not connection.introspection.table_names():
            _create()
        call_command("migrate", verbosity=0, interactive=False)


def _on_disk() -> set[tuple[str, str]]:
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in iter_modules([str(Path(app.path) / "migrations")])
    }


def _create() -> None:
    """A new database needs none of the history, and replaying it takes seconds.

    So a migration may change rows, but must not add any to an empty database.
    """
    record: Any = MigrationRecorder.Migration
    with connection.schema_editor() as editor:  # all or nothing
        if connection.introspection.table_names():
            return  # another process got in first
        for model in (record, *apps.get_models()):
            if not model._meta.proxy:
                editor.create_model(model)
        record.objects.bulk_create(record(app=app, name=name) for app, name in sorted(_on_disk()))


@contextmanager
def _in_turn() -> Iterator[None]:
    """Processes that start together take turns."""
    if connection.vendor != "postgresql":
        yield
        return
    # A session's lock would outlive us in a pooler such as PgBouncer. A transaction's cannot.
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as holder:
        holder.set_autocommit(False)
        holder.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        yield
        holder.rollback()
