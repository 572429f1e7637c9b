"""Which process serves this data folder. The system frees the lock of one that is killed."""

import time
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout


class Claim:
    def __init__(self) -> None:
        self._lock = FileLock(settings.DATA / "running.lock", thread_local=False)
        self._note: Path = settings.DATA / "running.txt"

    def take(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        self._note.unlink(missing_ok=True)  # left by a kill
        return True

    def take_or_find(self) -> str | None:
        """The address of the one that is running, after waiting for it to start or to quit."""
        while not self.take():
            time.sleep(0.1)  # in which a new holder removes a stale note
            if (address := self._noted()).endswith("\n"):
                return address.strip()
        return None

    def _noted(self) -> str:
        try:
            return self._note.read_text()
        except FileNotFoundError:
            return ""

    def announce(self, address: str) -> None:
        if self._lock.is_locked:
            self._note.write_text(address + "\n")

    def withdraw(self) -> None:
        if self._lock.is_locked:
            self._note.unlink(missing_ok=True)

    def release(self) -> None:
        self._lock.release()
