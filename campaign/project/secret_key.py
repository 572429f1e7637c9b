import secrets
from pathlib import Path


def stored_secret_key(path: Path) -> str:
    """The key in this file, generated on first use and readable by its owner alone."""
    if not (path.exists() and path.read_text().strip()):
        path.touch(mode=0o600)
        # Appending means that processes starting together all read the same first line.
        with path.open("a") as file:
            file.write(secrets.token_urlsafe(50) + "\n")
    return path.read_text().split()[0]
