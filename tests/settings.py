"""The product's own settings, with a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["MARCHWARDEN_DATA"] = tempfile.mkdtemp(prefix="marchwarden-tests-")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running
os.environ.pop("MARCHWARDEN_URL", None)
atexit.register(shutil.rmtree, os.environ["MARCHWARDEN_DATA"], ignore_errors=True)

from campaign.project.settings import *  # noqa: E402, F403
from campaign.project.settings import DATA, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # The usual file, so that a server started on this folder shares it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA / "marchwarden.sqlite3")}
