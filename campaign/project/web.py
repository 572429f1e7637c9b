"""How waitress is set up."""

import socket
import sys

import waitress
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

# A watching phone keeps one open, and as many as six for two minutes after loading a page.
MAX_CONNECTIONS = 4000
WINDOWS_CONNECTIONS = 500  # it has only select(), which takes 512 sockets
_OTHER_FILES = 100  # the database, files being sent, and uploads


def run(application: WSGIHandler, listener: socket.socket, proxy: str | None) -> None:
    if proxy and ":" not in proxy and listener.family == socket.AF_INET6:
        proxy = f"::ffff:{proxy}"  # as an IPv6 socket sees an IPv4 address
    waitress.serve(
        application,
        sockets=[listener],
        asyncore_use_poll=True,
        connection_limit=make_room() + 2,  # it counts two sockets of its own
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        # Past these it uses temporary files, and on a full disk it cannot then answer. So replies
        # stay in memory, and so does all but a large upload, which anyone could send.
        outbuf_overflow=sys.maxsize,
        inbuf_overflow=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        trusted_proxy=proxy,
        trusted_proxy_headers={"x-forwarded-for"} if proxy else set(),
    )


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
