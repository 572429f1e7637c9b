"""The day's copy of a SQLite database, taken as a referee first uses it."""

import logging
import shutil
import threading
from datetime import date, datetime, timedelta

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from campaign.project import copies
from campaign.project.failures import DISK_FULL, damaged_database, is_damage
from campaign.project.snapshots import copy_database, database_file

logger = logging.getLogger(__name__)
RETRY = timedelta(minutes=10)
_ROOM_TO_PLAY = 20 * 2**20


class DailyCopy:
    def __init__(self) -> None:
        self.failure = ""
        self._done: date | None = None
        self._failed_at = datetime.min
        self._copying = threading.Lock()

    @property
    def latest(self) -> copies.Copy | None:
        return next(iter(copies.listed()), None)

    def see_to(self, at_once: bool = False) -> None:
        """It never raises, and only the request that makes the copy waits for it."""
        now = datetime.now()
        if self._done == now.date() or connection.vendor != "sqlite":
            return
        resting = not at_once and abs(now - self._failed_at) < RETRY
        if resting or not self._copying.acquire(blocking=False):
            return
        try:
            _copy_once(now.date())
            self._done, self.failure = now.date(), ""
        except Exception as error:
            self._failed_at = now
            self.failure = damaged_database() if is_damage(error) else str(error)
            logger.warning("Today's backup failed: %s", self.failure)
        finally:
            self._copying.release()


def _copy_once(day: date) -> None:
    if any(c.kind == copies.DAILY and c.made.date() == day for c in copies.listed()):
        return
    if shutil.disk_usage(settings.DATA).free < database_file().stat().st_size + _ROOM_TO_PLAY:
        raise CommandError(DISK_FULL)
    copy_database(copies.usual_path(copies.DAILY))
    copies.thin()


todays = DailyCopy()
