"""Where the data is kept. The window needs to know before there are settings."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    folder = os.environ.get("MARCHWARDEN_DATA") or user_data_path("marchwarden", appauthor=False)
    return Path(folder).expanduser().resolve()
