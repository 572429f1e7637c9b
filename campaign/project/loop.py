"""waitress's loop, for thousands of connections that are nearly all idle.

Its own asks every connection what it waits for, several times for each request. This one asks only
those that may have changed their minds.
"""

import select
import selectors
import sys
from selectors import EVENT_READ, EVENT_WRITE
from time import monotonic
from typing import Any

from waitress import wasyncore

_SWEEP = 1  # seconds between asking them all, which finds those that have timed out


class Sockets(dict[int, Any]):
    """waitress's map of what is open, noting what comes and goes."""

    def __init__(self) -> None:
        self.unsettled: set[int] = set()

    def __setitem__(self, number: int, handler: Any) -> None:
        super().__setitem__(number, handler)
        self.unsettled.add(number)

    def __delitem__(self, number: int) -> None:
        super().__delitem__(number)
        self.unsettled.add(number)


class InGroups(selectors.SelectSelector):
    """Windows has only select(), which takes 512 sockets at a time."""

    size = 500
    pause = 0.01  # seconds for which the later groups go unwatched

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        keys = list(self.get_map().values())
        if len(keys) <= self.size:
            return super().select(timeout)
        groups = [keys[start : start + self.size] for start in range(0, len(keys), self.size)]
        ready = [found for group in groups for found in self._ready(group, 0)]
        return ready or self._ready(groups[0], self.pause)

    def _ready(
        self, keys: list[selectors.SelectorKey], timeout: float
    ) -> list[tuple[selectors.SelectorKey, int]]:
        readers = [key.fd for key in keys if key.events & EVENT_READ]
        writers = [key.fd for key in keys if key.events & EVENT_WRITE]
        readers, writers, _ = select.select(readers, writers, [], timeout)
        return [
            (
                self.get_key(number),
                EVENT_READ * (number in readers) | EVENT_WRITE * (number in writers),
            )
            for number in {*readers, *writers}
        ]


Selector = InGroups if sys.platform == "win32" else selectors.DefaultSelector


def _watch(selector: selectors.BaseSelector, number: int, handler: Any) -> bool:
    """Wait for whatever the handler now wants. Says whether it must be asked again next time."""
    wanted = 0
    if handler is not None:
        # In this order: a worker that finishes between the two must not leave its output unseen.
        wanted = EVENT_READ * bool(handler.readable()) | EVENT_WRITE * bool(handler.writable())
    key = selector.get_map().get(number)
    if key is None or key.data is not handler or key.events != wanted:
        if key:
            selector.unregister(number)
        if wanted:
            selector.register(number, wanted, handler)
    # No worker has a connection that is only waiting to be read. The listener keeps the clock.
    return handler is not None and (wanted != EVENT_READ or handler.accepting)


def run(server: Any, sockets: Sockets) -> None:
    swept = monotonic()
    try:
        with Selector() as selector:
            while sockets:
                if monotonic() - swept >= _SWEEP:
                    sockets.unsettled.update(sockets)
                    swept = monotonic()
                sockets.unsettled = {
                    n for n in sockets.unsettled if _watch(selector, n, sockets.get(n))
                }
                for key, events in selector.select(_SWEEP):
                    sockets.unsettled.add(key.fd)
                    # Each may find that the socket has been closed since.
                    if events & EVENT_READ and sockets.get(key.fd) is key.data:
                        wasyncore.read(sockets[key.fd])
                    if events & EVENT_WRITE and sockets.get(key.fd) is key.data:
                        wasyncore.write(sockets[key.fd])
    except (SystemExit, KeyboardInterrupt):
        server.task_dispatcher.shutdown()
