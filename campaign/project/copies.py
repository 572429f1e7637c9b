"""The folder of backups: what is in it, and what is worth keeping."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings

DAILY, UPGRADE, REPLACED, BY_HAND = "daily", "before-upgrade", "before-going-back", "marchwarden"
KINDS = {
    DAILY: "As the day’s work began",
    UPGRADE: "Before an upgrade",
    REPLACED: "Before going back",
    BY_HAND: "Made by hand",
}
DAYS, MONTHS, UPGRADES = 7, 3, 2
REPLACED_LIFE = timedelta(days=90)
MAX_BYTES = 2**30

_WHEN = "%Y-%m-%d-%H%M%S-%f"
_NAME = re.compile(rf"({'|'.join(KINDS)})-([\d-]+)\.sqlite3")
_ABANDONED_SECONDS = 24 * 60 * 60


@dataclass(frozen=True, order=True)
class Copy:
    made: datetime
    kind: str
    path: Path
    size: int

    @property
    def why(self) -> str:
        return KINDS[self.kind]


def folder() -> Path:
    return settings.DATA / "backups"


def usual_path(label: str) -> Path:
    return folder() / f"{label}-{datetime.now():{_WHEN}}.sqlite3"


def listed() -> list[Copy]:
    """Newest first. A file that someone has renamed is theirs, and is not among them."""
    found = []
    for path in folder().glob("*.sqlite3"):
        if match := _NAME.fullmatch(path.name):
            with suppress(OSError, OverflowError, ValueError):
                made = datetime.strptime(match[2], _WHEN).astimezone()
                found.append(Copy(made, match[1], path, path.stat().st_size))
    return sorted(found, reverse=True)


def surplus(copies: list[Copy], now: datetime) -> list[Copy]:
    # One from the future tells of a wrong clock, then or now, and must not pass for the newest.
    own = sorted((c for c in copies if c.kind != BY_HAND and c.made <= now), reverse=True)
    daily, upgrades, replaced = (
        [c for c in own if c.kind == k] for k in (DAILY, UPGRADE, REPLACED)
    )
    # Someone looking for the right day goes back several times, and the first holds their work.
    kept = {*daily[:1], *upgrades[:1], *(c for c in replaced if now - c.made < REPLACED_LIFE)}
    first_of_month = {(c.made.year, c.made.month): c for c in daily[DAYS:]}
    wanted = {*daily[:DAYS], *list(first_of_month.values())[:MONTHS], *upgrades[:UPGRADES]}
    for copy in sorted(wanted - kept, reverse=True):
        if copy.size + sum(c.size for c in kept) <= MAX_BYTES:
            kept.add(copy)
    return [c for c in own if c not in kept]


def thin() -> None:
    spare = [copy.path for copy in surplus(listed(), datetime.now().astimezone())]
    for path in folder().glob("*.sqlite3.partial*"):  # left by a kill
        if _NAME.match(path.name) and time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
            spare.append(path)
    for path in spare:
        with suppress(OSError):  # Windows deletes nothing that is open: tomorrow will do
            path.unlink()
