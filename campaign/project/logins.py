"""A login lasts from its last use. SESSION_SAVE_EVERY_REQUEST would make every page a write."""

import time
from typing import Any

from django.contrib.sessions.backends.base import SessionBase, UpdateError
from django.http import HttpRequest

_DAY = 24 * 60 * 60


def note_login(request: HttpRequest, **_: Any) -> None:
    request.session["renewed"] = int(time.time())


def renew(session: SessionBase) -> None:
    if time.time() - session.get("renewed", 0) < _DAY:
        return
    session["renewed"] = int(time.time())
    try:
        session.save()
    except UpdateError:
        session.modified = False  # a full disk must not stop the referee reading
