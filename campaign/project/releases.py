from typing import Any

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader


def refuse_newer_database(**_: Any) -> None:
    """Django ignores migrations that it does not know, and would write to tables it misreads."""
    loader = MigrationLoader(connection)
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if any(app in ("campaign", "battles") for app, _name in unknown):
        raise CommandError(
            "This database is from a newer version of Marchwarden, and was left as it is.\n"
            "Upgrade Marchwarden, or restore the backup from before the database was upgraded."
        )
