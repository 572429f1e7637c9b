"""What the terminal and the window both do around the server."""

import gc
import os
import signal
import threading
import webbrowser
from collections.abc import Callable
from typing import TYPE_CHECKING

from campaign.project.options import Options

if TYPE_CHECKING:
    from campaign.project.server import Elsewhere, Site

# Ctrl+C, a service manager, a closed terminal, and Ctrl+Break on Windows.
_STOPS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def start(asked: Options) -> "Site | Elsewhere":
    # Loading makes a great many objects and frees none, so looking for garbage only slows it.
    gc.disable()
    try:
        import django

        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.project.settings")
        django.setup()
        from campaign.project import server  # its imports need Django started

        return server.prepare(asked)
    finally:
        gc.freeze()
        gc.enable()


def when_told_to_stop(stop: Callable[[], object]) -> None:
    def once(*_: object) -> None:
        # A closing terminal can signal twice, and the second must not cut the tidying short.
        for each in _STOPS:
            signal.signal(each, lambda *_: None)
        stop()

    for each in _STOPS:
        if signal.getsignal(each) != signal.SIG_IGN:  # as `nohup` asks
            signal.signal(each, once)


def open_browser(address: str) -> None:
    # A text-mode browser would block until it is closed.
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
