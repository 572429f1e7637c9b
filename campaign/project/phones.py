"""The switch that lets phones in. While it is off, nothing listens beyond this computer."""

import re
import threading
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest

from campaign.project.failures import explained
from campaign.project.network import look_around
from campaign.project.ports import EVERYWHERE, LOOPBACK

_FORWARDED = re.compile(r"HTTP_(X_FORWARDED_.*|FORWARDED|VIA|X_REAL_IP)")


def _mark() -> Path:
    """Not the database: a backup opened on another computer must not open that one's doors."""
    return Path(settings.DATA) / "let-phones-in"


def remembered() -> bool:
    return _mark().exists()


def _remember(on: bool) -> None:
    if on:
        _mark().touch()
    else:
        _mark().unlink(missing_ok=True)


class Switch:
    def __init__(self, listen_on: Callable[[str], None], on: bool) -> None:
        self.on, self._listen_on, self._turning = on, listen_on, threading.Lock()

    def turn(self, on: bool) -> None:
        """Raises OSError, and stays as it was, if the port or the folder cannot be had."""
        with self._turning:
            before = remembered()
            _remember(on)
            try:
                if on != self.on:
                    self._listen_on(EVERYWHERE if on else LOOPBACK)
            except OSError:
                _remember(before)
                raise
            self.on = on
        self.refresh()

    def refresh(self) -> None:
        """A laptop is carried from one network to another."""
        with self._turning:
            if self.on:
                look_around()
            else:
                settings.LAN_HOSTS = {}


switch: Switch | None = None  # a hosted site has none


def install(new: Switch) -> None:
    global switch
    switch = new


def in_words(error: OSError) -> str:
    return explained(error) or (
        "Another program has Marchwarden’s port on the network. Close that program and try again."
    )


def at_the_computer(request: HttpRequest) -> bool:
    # Anyone can send any Host, and a tunnel connects from loopback: so it takes all three.
    host = re.sub(r":\d+$", "", request.META.get("HTTP_HOST", "").lower())
    return (
        request.META.get("REMOTE_ADDR") == LOOPBACK
        and host in settings.LOCAL_HOSTS
        and not any(map(_FORWARDED.fullmatch, request.META))
    )
