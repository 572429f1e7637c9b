"""Failures of the computer rather than of the program: their causes, and their cures."""

import errno
import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django import db
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError

DISK_FULL = "The disk is full. Free some space, then try again."
_POSTGRESQL_DISK_FULL = "53100"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Django wraps the database's errors, and sessions wrap Django's."""
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _sqlite_codes(error: BaseException | None) -> set[int]:
    return {getattr(cause, "sqlite_errorcode", 0) & 0xFF for cause in _causes(error)}


def is_disk_full(error: BaseException | None) -> bool:
    codes = _sqlite_codes(error)
    # With no room for the files beside the database, SQLite reports only that it failed.
    vague = codes & {sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}
    if vague and shutil.disk_usage(settings.DATA).free < 2**20:
        return True
    return sqlite3.SQLITE_FULL in codes or any(
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        for cause in _causes(error)
    )


def is_damage(error: BaseException | None) -> bool:
    return bool(_sqlite_codes(error) & {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB})


def damaged_database() -> str:
    return (
        f"The database is damaged: {settings.DATABASES['default']['NAME']}\n"
        "Stop Marchwarden, move that file and any -wal and -shm files away, and put a backup in "
        f"its place. Look in {settings.DATA / 'backups'}"
    )


def explained(error: BaseException) -> str | None:
    if isinstance(error, CommandError | ImproperlyConfigured):
        return str(error)
    if is_disk_full(error):
        return DISK_FULL
    if is_damage(error):
        return damaged_database()
    if isinstance(error, OSError) and error.filename:
        return f"Marchwarden cannot use {error.filename}: {error.strerror}. Check who may write it."
    if not isinstance(error, db.DatabaseError):
        return None
    cause = str(error).partition("\n")[0]
    if db.connection.vendor == "postgresql":
        cure = "Check that PostgreSQL is running, and that DATABASE_URL is right."
    else:
        file = settings.DATABASES["default"]["NAME"]
        cure = f"Check that {file} can be written, and that no other program has it open."
    return f"Marchwarden cannot use its database: {cause}\n{cure}"


@contextmanager
def plainly() -> Iterator[None]:
    """End the command with a line or two. Any other failure is a bug, and keeps its traceback."""
    try:
        yield
    except Exception as error:
        wanted = os.environ.get("MARCHWARDEN_DEBUG") == "1" or "--traceback" in sys.argv
        if wanted or not (message := explained(error)):
            raise
        sys.exit(message)
