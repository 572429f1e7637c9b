from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from campaign.project.copies import BY_HAND, usual_path
from campaign.project.snapshots import copy_database


class Command(BaseCommand):
    help = "Copy the SQLite database. It is safe to do while Marchwarden is running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="a new file, or a folder")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This site uses PostgreSQL: back it up with pg_dump.")
        if not connection.introspection.table_names():
            raise CommandError("There is no database yet. Is MARCHWARDEN_DATA the right folder?")
        usual = usual_path(BY_HAND)
        target = file / usual.name if file and file.is_dir() else file or usual
        if target.exists():
            raise CommandError(f"{target} already exists. Choose another name.")
        copy_database(target)
        self.stdout.write(f"Copied the database to {target}")
