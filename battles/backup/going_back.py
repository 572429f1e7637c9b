"""Putting a copy of the SQLite database in its place, while the server runs."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Count, F, Max

from battles.backup.admissions import Admissions
from battles.models import Battle
from campaign.models import Campaign, Referee
from campaign.project import copies, gate, snapshots
from campaign.project.copies import Copy
from campaign.project.failures import DISK_FULL, damaged_database, is_damage, is_disk_full
from campaign.project.releases import refuse_newer_database

DAMAGED = "This backup is damaged. Choose another."


class Held(NamedTuple):
    name: str
    battles: int
    own: bool


def campaigns_held(referee: Referee) -> dict[int, Held]:
    """Asks only for what the tables of every release have."""
    own = Campaign.objects.filter(memberships__referee__username=referee.username)
    pks = set(own.values_list("pk", flat=True))
    counts = dict(Battle.objects.order_by().values_list("campaign").annotate(Count("pk")))
    names = Campaign.objects.order_by("pk").values_list("pk", "name")
    return {pk: Held(name, counts.get(pk, 0), pk in pks) for pk, name in names}


def campaigns_in(copy: Copy, referee: Referee) -> dict[int, Held]:
    try:
        with snapshots.using(copy.path):
            return campaigns_held(referee)
    except DatabaseError as error:
        raise ValidationError(DAMAGED) from error


def last_replaced() -> str:
    return next((c.path.name for c in copies.listed() if c.kind == copies.REPLACED), "")


def go_back(copy: Copy, seen: str) -> int:
    """All or nothing. `seen` is from `last_replaced`. Returns how many links were put aside."""
    try:
        with _brought_up_to_date(copy) as staged, gate.alone():
            if seen != last_replaced():
                raise ValidationError(
                    "Marchwarden has gone back already since this page was opened, so it was not "
                    "done a second time."
                )
            put_aside = _carry_the_present_to(staged)
            _keep_the_present()
            snapshots.replace_database(staged)
            cache.clear()
            return put_aside
    except (gate.Busy, CommandError, OSError, DatabaseError, sqlite3.Error) as error:
        raise ValidationError(f"Nothing was changed. {_why(error)}") from error


def _why(error: Exception) -> str:
    if isinstance(error, gate.Busy):
        return "Someone’s upload or download is under way. Try again in a minute."
    if is_disk_full(error):
        return DISK_FULL
    return damaged_database() if is_damage(error) else str(error)


@contextmanager
def _brought_up_to_date(copy: Copy) -> Iterator[Path]:
    """A copy of the copy, so that the backup itself stays as it is."""
    name = copies.usual_path(copies.REPLACED).name
    with NamedTemporaryFile(dir=copies.folder(), prefix=f"{name}.partial", delete=False) as file:
        staged = Path(file.name)
    try:
        shutil.copyfile(copy.path, staged)
        if not snapshots.is_sound(staged):
            raise ValidationError(DAMAGED)
        with snapshots.using(staged, writing=True):
            try:
                refuse_newer_database()
            except CommandError as error:
                raise ValidationError(
                    "This backup is from a newer version of Marchwarden. Upgrade first."
                ) from error
            executor = MigrationExecutor(connection)
            if not executor.loader.applied_migrations:
                raise ValidationError(DAMAGED)
            executor.migrate(executor.loader.graph.leaf_nodes())
        yield staged
    finally:
        staged.unlink(missing_ok=True)


def _carry_the_present_to(staged: Path) -> int:
    admissions = Admissions()
    updates = Campaign.objects.aggregate(most=Max("updates"))["most"] or 0
    revisions = dict(Battle.objects.values_list("pk", "revision"))
    snapshots.continue_numbering(staged)
    with snapshots.using(staged, writing=True), transaction.atomic():
        # Counters only rise, or a cached poll or an open battle page would pass for current.
        Campaign.objects.update(updates=F("updates") + updates + 1)
        for pk, then in list(Battle.objects.values_list("pk", "revision")):
            if (now := revisions.get(pk, then)) != then:
                Battle.objects.filter(pk=pk).update(revision=max(now, then) + 1)
        return admissions.write()


def _keep_the_present() -> None:
    try:
        snapshots.copy_database(copies.usual_path(copies.REPLACED))
    except snapshots.Damaged:
        # Which is a good reason to go back. Under this name it is neither offered nor thinned.
        snapshots.copy_database(copies.usual_path("damaged"), checked=False)
