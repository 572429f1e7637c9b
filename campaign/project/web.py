"""How waitress is set up."""

import socket
import sys
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from waitress.server import create_server

from campaign.project.ports import LOOPBACK

# A watching phone keeps one open, and as many as six for two minutes after loading a page.
MAX_CONNECTIONS = 4000
WINDOWS_CONNECTIONS = 500  # it has only select(), which takes 512 sockets
_OTHER_FILES = 100  # the database, files being sent, and uploads


class Server:
    def __init__(
        self, application: WSGIHandler, listener: socket.socket, proxy: str | None
    ) -> None:
        if proxy and ":" not in proxy and listener.family == socket.AF_INET6:
            proxy = f"::ffff:{proxy}"  # as an IPv6 socket sees an IPv4 address
        self._waitress: Any = create_server(
            application,
            sockets=[listener],
            asyncore_use_poll=True,
            connection_limit=make_room() + 2,  # it counts two sockets of its own
            max_request_body_size=settings.MAX_REQUEST_BYTES,
            # Past these it uses temporary files, and on a full disk it cannot then answer. So
            # replies stay in memory, and so does all but a large upload, which anyone could send.
            outbuf_overflow=sys.maxsize,
            inbuf_overflow=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
            trusted_proxy=proxy,
            trusted_proxy_headers={"x-forwarded-for"} if proxy else set(),
            # With no proxy nothing believes them, and they give away a tunnel: see phones.py.
            clear_untrusted_proxy_headers=bool(proxy),
        )

    def run(self) -> None:
        try:
            self._waitress.run()
        finally:
            self._waitress.task_dispatcher.shutdown()  # waits for requests that are under way

    def stop(self) -> None:
        """From any thread. The loop ends when it has no sockets left."""

        def close() -> None:
            self._waitress.task_dispatcher.shutdown()
            for channel in list(self._waitress.active_channels.values()):
                channel.handle_close()
            self._waitress.close()

        with suppress(OSError):  # a request woke the loop first, and it has closed the trigger
            self._waitress.trigger.pull_trigger(close)

    def listen_on(self, address: str) -> None:
        """From a request's thread. Only the loop's own may touch its sockets."""
        done: Future[None] = Future()

        def move() -> None:
            try:
                self._move(address)
                done.set_result(None)
            except OSError as error:
                done.set_exception(error)

        self._waitress.trigger.pull_trigger(move)
        done.result(timeout=30)

    def _move(self, address: str) -> None:
        server = self._waitress
        if address == LOOPBACK:
            for channel in list(server.active_channels.values()):
                if channel.addr[0] != LOOPBACK:
                    channel.handle_close()
        # Linux will not have both on one port, even for a moment.
        before = server.socket.getsockname()
        server.del_channel()
        server.socket.close()
        try:
            self._take((address, before[1]))
        except OSError:
            self._take(before)
            raise

    def _take(self, place: tuple[str, int]) -> None:
        listener = socket.create_server(place, backlog=self._waitress.adj.backlog)
        listener.setblocking(False)
        self._waitress.set_socket(listener)


def make_room() -> int:
    """How many connections fit. Each is an open file, and macOS allows 256 unless asked."""
    if sys.platform == "win32":
        return WINDOWS_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MAX_CONNECTIONS
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return MAX_CONNECTIONS
    soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return min(MAX_CONNECTIONS, max(soft - _OTHER_FILES, soft // 2))
