"""Start-up, safe to repeat: take the port, bring the database up to date, serve."""

import errno
import io
import os
import signal
import socket
import sys
import threading
import webbrowser
from ipaddress import ip_address

from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import reverse

from campaign.project import web
from campaign.project.environment import unusable_folder
from campaign.project.network import lan_hosts, own_addresses
from campaign.referees import welcome_token

_MIGRATION_LOCK = 1220
# Ctrl+C, a service manager, a closed terminal, and Ctrl+Break on Windows.
_STOPS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def serve(address: str, port: int, lan: bool, browser: bool) -> None:
    address = "0.0.0.0" if lan else address.strip("[]")
    listener = _listen(address, port)
    bound, port = listener.getsockname()[:2]
    call_command("check", stdout=io.StringIO())
    _check_writable()
    _migrate()

    everywhere = ip_address(bound).is_unspecified
    own = "127.0.0.1" if everywhere else bound
    settings.ALLOWED_HOSTS += [
        _as_host(a) for a in (own_addresses() if everywhere else {address, bound})
    ]
    local = f"http://{_as_host(own)}:{port}"
    homes = [settings.PUBLIC_URL or local]
    print(f"Marchwarden is at {homes[0]}/ and keeps its data in {settings.DATA}")
    if local not in homes and _as_host(own) in settings.LOCAL_HOSTS:
        homes.append(local)  # which works before the tunnel is up
        print(f"On this computer it is also at {local}/")
    if lan:
        settings.LAN_HOSTS = lan_hosts()
        found = " or ".join(f"http://{host}:{port}/" for host in settings.LAN_HOSTS)
        print(f"On this network: {found}" if found else "This computer is not on a network.")
    if token := welcome_token():
        homes = [home + reverse("welcome", args=[token]) for home in homes]
        links = "\n or ".join(homes)
        print(f"Create the first referee with this link, which works once:\n\n    {links}\n")
    connection.close()

    # A proxy on this computer connects from the address that it connects to.
    proxy = (settings.TRUSTED_PROXY or own) if settings.PUBLIC_URL else None
    application = get_wsgi_application()
    try:
        for stop in _STOPS:
            if signal.getsignal(stop) != signal.SIG_IGN:  # as `nohup` asks
                signal.signal(stop, _stop)
        print("Press Ctrl+C to stop.", flush=True)
        if browser:
            # A text-mode browser would block until it is closed.
            threading.Thread(target=webbrowser.open, args=[homes[-1]], daemon=True).start()
        web.run(application, listener, proxy)
    finally:
        if connection.vendor == "sqlite":
            # People copy the one file, so leave nothing in the -wal beside it.
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.close()


def _stop(*_: object) -> None:
    # A closing terminal can signal twice, and the second must not cut the tidying short.
    for stop in _STOPS:
        signal.signal(stop, lambda *_: None)
    sys.exit(0)


def _listen(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    both = address == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((address, port), family=family, dualstack_ipv6=both)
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


def _as_host(address: str) -> str:
    return f"[{address}]" if ":" in address else address


def _check_writable() -> None:
    """SQLite would open a read-only database without a word, and fail at the first change."""
    if connection.vendor == "sqlite":
        file = str(settings.DATABASES["default"]["NAME"])
        for path in (os.path.dirname(file), file):
            if os.path.exists(path) and not os.access(path, os.W_OK):
                raise unusable_folder(path, PermissionError(errno.EACCES, "It is read-only"))


def _migrate() -> None:
    if connection.vendor == "postgresql":
        # Processes that start together take turns; closing the connection lets the next in.
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    call_command("migrate", verbosity=0, interactive=False)
