"""Lets one request have the database to itself, so that none reads one and writes to another."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]
PATIENCE = 30  # seconds

_changed = threading.Condition()
_inside: set[int] = set()  # threads
_shut = threading.Event()


class Busy(Exception):
    pass


def _is_open() -> bool:
    return not _shut.is_set()


def _enter() -> None:
    with _changed:
        _changed.wait_for(_is_open)
        _inside.add(threading.get_ident())


def _leave() -> None:
    with _changed:
        _inside.discard(threading.get_ident())
        _changed.notify_all()


def through_gate(respond: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        _enter()
        try:
            return respond(request)
        finally:
            _leave()

    return middleware


@contextmanager
def alone() -> Iterator[None]:
    """Requests that are under way finish first, and new ones wait."""
    _leave()  # or two that ask at once would wait for each other
    with _changed:
        _changed.wait_for(_is_open)
        _shut.set()
    try:
        with _changed:
            if not _changed.wait_for(lambda: not _inside, PATIENCE):
                raise Busy
        yield
    finally:
        with _changed:
            _shut.clear()
            _changed.notify_all()
