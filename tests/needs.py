"""Programs and fonts that a computer may lack. CI has them all, so there nothing may skip."""

import os
import shutil

import pytest


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    """The path of the first of these that is installed."""
    found = next(filter(None, map(shutil.which, names)), None)
    return found or missing(f"No {' or '.join(names)} is on PATH.")
