"""Taking a port."""

import errno
import socket
import sys
from contextlib import suppress
from pathlib import Path

from django.conf import settings

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
_USUAL = 8000


def _kept() -> Path:
    return Path(settings.DATA) / "port.txt"


def usual_port() -> int:
    with suppress(OSError, ValueError):
        if 0 < (port := int(_kept().read_text())) <= 65535:
            return port
    return _USUAL


def _bound(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    both = address == "::" and socket.has_dualstack_ipv6()
    return socket.create_server((address, port), family=family, dualstack_ipv6=both)


def listen(address: str, port: int) -> socket.socket:
    try:
        return _bound(address, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"Port {port} is in use. Marchwarden may be running already; "
                f"if not, try: marchwarden --port {port % 65535 + 1}"
            )
        sys.exit(
            f"Marchwarden cannot listen on {address}, port {port}: {error.strerror}\n"
            "Give --listen one of this computer's addresses, and --port a number over 1023."
        )


def listen_near(address: str, port: int) -> socket.socket:
    """On that port or the next free one, which is then kept to, so that players' links last."""
    # Windows reserves ports by the hundred, and says only that they are forbidden.
    for each in range(port, min(port + 1000, 65536)):
        try:
            listener = _bound(address, each)
        except OSError:
            continue
        if each != port:
            _kept().write_text(f"{each}\n")
        return listener
    return listen(address, port)
