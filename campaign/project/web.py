"""waitress, made to answer with our own pages where it would send raw text, or nothing at all."""

import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import waitress.server
from django.conf import settings
from django.http import HttpResponse
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ThreadedTaskDispatcher
from waitress.utilities import Error, RequestEntityTooLarge

from campaign.project import errors, loop
from campaign.project.failures import is_disk_full
from campaign.project.repeats import Remembering, Repeats

# A watching phone keeps one open, and as many as six for two minutes after loading a page.
MAX_CONNECTIONS = 4000
_SURPLUS = 8  # accepted only to be told that there is no room
_OTHER_FILES = 100  # the database, pages being sent, and uploads


class _Page(Error):
    def __init__(self, make: Callable[[], HttpResponse]) -> None:
        self.make = make

    def to_response(self, ident: str | None = None) -> Any:
        page = self.make()
        headers = [*page.items(), ("Cache-Control", "no-store")]
        return f"{page.status_code} {page.reason_phrase}", headers, page.content


class _Request(HTTPRequestParser):
    unread = 0

    def received(self, data: bytes) -> int:
        if self.unread:
            taken = min(len(data), self.unread)
            self.unread -= taken
            self.completed = not self.unread
            return taken
        try:
            taken = super().received(data)
        except OSError as error:  # a long body waits in a temporary file
            if not is_disk_full(error):
                raise
            self._refuse(
                errors.disk_full, self.content_length - self.body_bytes_received - len(data)
            )
            return len(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self._refuse(errors.too_large, self.content_length)
        return taken

    def _refuse(self, page: Callable[[], HttpResponse], unread: int) -> None:
        # A browser that is cut off while it is sending shows no answer, so discard the rest first.
        self.error, self.unread = _Page(page), max(unread, 0)
        self.completed = not self.unread

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing tries to write again
            super().close()


class _SurplusRequest(_Request):
    def received(self, data: bytes) -> int:
        taken = super().received(data)
        if self.completed:
            self.error = _Page(errors.busy)
        return taken


class _Connection(HTTPChannel):
    parser_class = _Request
    task_class = Remembering

    def __init__(self, server: Any, sock: Any, addr: Any, adj: Any, map: Any = None) -> None:
        if len(server.active_channels) >= server.room:
            self._crowd_in(list(server.active_channels.values()), server.room)
        # On `::`, an IPv4 proxy arrives in IPv6 dress, and would not be known.
        super().__init__(server, sock, (addr[0].removeprefix("::ffff:"), addr[1]), adj, map)

    def _crowd_in(self, others: list[Any], room: int) -> None:
        surplus = [each for each in others if each.parser_class is _SurplusRequest]
        if len(others) - len(surplus) >= room:
            self.parser_class = _SurplusRequest
        if len(surplus) >= _SURPLUS and (silent := [each for each in surplus if not each.requests]):
            silent[0].handle_close()  # or those that never ask would keep the rest waiting


def _is_poll(request: Any) -> bool:
    if request.error or request.command != "GET":
        return False
    return request.path.startswith("/p/") and "HX_REQUEST" in request.headers


def _room() -> int:
    """How many connections fit. Each is an open file, and macOS allows 256 unless asked."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MAX_CONNECTIONS
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return MAX_CONNECTIONS
    soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return min(MAX_CONNECTIONS, max(soft - _OTHER_FILES, soft // 2))


def create_server(
    application: Any, listener: socket.socket, proxy: str | None
) -> Callable[[], None]:
    """Returns what runs it."""
    room, sockets = _room(), loop.Sockets()
    server: Any = waitress.server.create_server(
        application,
        map=sockets,
        sockets=[listener],
        # It counts its own two sockets, and at the limit leaves newcomers waiting.
        connection_limit=room + _SURPLUS + 4,
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        trusted_proxy=proxy,
        trusted_proxy_headers={"x-forwarded-for"} if proxy else set(),
    )
    server.channel_class, server.room = _Connection, room
    server.repeats, polls = Repeats(), ThreadedTaskDispatcher()
    # One thread of their own: nothing is built twice at once, and the referee never queues behind.
    polls.set_thread_count(1)

    def add_task(channel: Any) -> None:
        if not server.repeats.answered(channel):
            (polls if _is_poll(channel.requests[0]) else server.task_dispatcher).add_task(channel)

    def run() -> None:
        loop.run(server, sockets)
        polls.shutdown()

    server.add_task = add_task
    return run
