"""Bringing the database up to date at a start."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections

_LOCK = 1221


def bring_up_to_date() -> None:
    with _in_turn():
        call_command("migrate", verbosity=0, interactive=False)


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
