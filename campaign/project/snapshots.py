"""Copies of the SQLite database, safe to take while the server runs."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connections

from campaign.project import copies
from campaign.project.failures import DISK_FULL, damaged_database, is_damage, is_disk_full


class Damaged(CommandError):
    pass


def database_file() -> Path:
    return Path(str(settings.DATABASES["default"]["NAME"]))


def is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as opened:
            return bool(opened.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def copy_database(target: Path, checked: bool = True) -> None:
    # An interrupted or damaged copy must not pass for a backup.
    partial = target.with_name(target.name + ".partial")
    try:
        if target.parent == copies.folder():
            target.parent.mkdir(exist_ok=True)
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        try:
            _pour(database_file(), partial)
            # Pages are copied unread, so damage is copied too.
            if checked and not is_sound(partial):
                raise Damaged(damaged_database())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, sqlite3.OperationalError) as error:
        why = DISK_FULL if is_disk_full(error) else f"{getattr(error, 'strerror', error)}."
        raise CommandError(f"Cannot write {target}: {why}") from error


def replace_database(source: Path) -> None:
    """In one transaction, which connections that are open see as they would any other."""
    with closing(sqlite3.connect(database_file())) as live:
        (size,) = live.execute("PRAGMA page_size").fetchone()
    with closing(sqlite3.connect(source)) as opened:
        # A database that is in use takes only pages of its own size.
        if opened.execute("PRAGMA page_size").fetchone() != (size,):
            opened.executescript(f"PRAGMA journal_mode=DELETE; PRAGMA page_size={size}; VACUUM")
    _pour(source, database_file())


def _pour(source: Path, target: Path) -> None:
    def give_up_if_busy(status: int, *_: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):  # or it would try for ever
            raise sqlite3.OperationalError("Another program is using the database")

    with (
        closing(sqlite3.connect(source, timeout=30)) as original,
        closing(sqlite3.connect(target, timeout=30)) as copy,
    ):
        original.backup(copy, progress=give_up_if_busy)


def continue_numbering(copy: Path) -> None:
    """Have the copy give out no id that the database has used: an open page may still name it."""
    ask = "SELECT name, seq FROM sqlite_sequence"  # which Django has no way to reach
    with closing(sqlite3.connect(database_file())) as live:
        used = live.execute(ask).fetchall()
    with closing(sqlite3.connect(copy)) as opened, opened:
        used += opened.execute(ask).fetchall()
        opened.execute("DELETE FROM sqlite_sequence")
        opened.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", dict(sorted(used)).items())


@contextmanager
def using(path: Path, writing: bool = False) -> Iterator[None]:
    """Point this thread's models at another file. Released migrations know only the default."""
    usual, other = connections[DEFAULT_DB_ALIAS], connections.create_connection(DEFAULT_DB_ALIAS)
    name = path.as_uri() + ("?mode=rw" if writing else "?immutable=1")
    other.settings_dict = other.settings_dict | {"NAME": name, "OPTIONS": {}}
    connections[DEFAULT_DB_ALIAS] = other
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = usual
        other.close()
