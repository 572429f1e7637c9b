"""Where messages go when there is no terminal."""

import io
import threading
from contextlib import suppress
from pathlib import Path

from campaign.project.folder import data_folder

MAX_BYTES = 2**20


def log_path() -> Path:
    return data_folder() / "marchwarden.log"


class LogFile(io.TextIOBase):
    """Stands in for stdout and stderr. A full file replaces the one before it.

    logging's rotating handler reports its own failures on stderr, which would be itself.
    """

    def __init__(self) -> None:
        self._path, self._writing = log_path(), threading.RLock()

    def write(self, text: str) -> int:
        # With nowhere to log, there is nowhere to say so.
        with self._writing, suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(text)
            if self._path.stat().st_size > MAX_BYTES:
                self._path.replace(self._path.with_suffix(".old.log"))
        return len(text)
