"""Settings that depend on the computer, and what to say when it gives bad ones."""

from importlib import import_module
from pathlib import Path
from zoneinfo import ZoneInfo

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from tzlocal import get_localzone_name

from campaign.project.failures import DISK_FULL, is_disk_full


def unusable_folder(path: Path | str, error: OSError) -> ImproperlyConfigured:
    if is_disk_full(error):
        return ImproperlyConfigured(DISK_FULL)
    return ImproperlyConfigured(
        f"Marchwarden cannot keep its data in {path}: {error.strerror}.\n"
        "Make it writable, or set MARCHWARDEN_DATA to another folder."
    )


def database(url: str, folder: Path) -> dj_database_url.DBConfig:
    config: dj_database_url.DBConfig = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(folder / "marchwarden.sqlite3"),
    }
    if url:
        config = _parsed(url)
    config["CONN_MAX_AGE"] = None
    if config["ENGINE"].endswith("sqlite3"):
        # Writers queue instead of failing, and readers never wait for them.
        config["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # Sorting in a temporary file would stop a download on a full disk.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA temp_store=MEMORY",
        }
    else:
        _require_driver()
        # They outlive a transaction, which a pooler such as PgBouncer does not allow for.
        config["DISABLE_SERVER_SIDE_CURSORS"] = True
        # A host that never answers would otherwise hold up the start for minutes.
        config["OPTIONS"] = {"connect_timeout": 10} | config.get("OPTIONS", {})
    return config


def _require_driver() -> None:
    try:
        import_module("psycopg")
    except ImportError as error:  # also raised when it finds no libpq
        raise ImproperlyConfigured(
            "DATABASE_URL is set, but psycopg, the driver for PostgreSQL, cannot be loaded.\n"
            "Unset it to use SQLite, or install psycopg[binary] (on Windows on ARM, with an "
            "x86-64 Python)."
        ) from error


def _parsed(url: str) -> dj_database_url.DBConfig:
    # The address itself is not repeated: it holds a password.
    refusal = ImproperlyConfigured(
        "DATABASE_URL is not the address of a PostgreSQL database.\n"
        "Write it as postgres://user:password@host/name, or unset it to use SQLite."
    )
    try:
        config = dj_database_url.parse(url, conn_health_checks=True)
    except ValueError:
        raise refusal from None
    named = config["NAME"] or "service" in config.get("OPTIONS", {})
    if not named or not config["ENGINE"].endswith((".postgresql", ".sqlite3")):
        raise refusal
    return config


def local_zone() -> str:
    try:
        return ZoneInfo(get_localzone_name() or "UTC").key
    except (LookupError, OSError, ValueError):
        # tzlocal raises if the system's settings disagree, and passes on names that do not exist.
        return "UTC"
