"""Start-up, safe to repeat: take the port, bring the database up to date, serve."""

import errno
import io
import signal
import socket
import sys
import threading
import webbrowser
from ipaddress import ip_address

import ifaddr
import waitress
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.urls import reverse

from campaign.project.wsgi import application  # starts Django, which the next import needs
from campaign.referees import welcome_token

_MIGRATION_LOCK = 1220


def serve(address: str, port: int, lan: bool, browser: bool) -> None:
    listener = _listen("0.0.0.0" if lan else address, port)
    port = listener.getsockname()[1]
    try:
        call_command("check", stdout=io.StringIO())
        _migrate()
    except CommandError as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"Marchwarden cannot open its database: {error}")

    home = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
    print(f"Marchwarden is at {home}/ and keeps its data in {settings.DATA}")
    if lan:
        settings.LAN_HOSTS = lan_hosts()
        settings.ALLOWED_HOSTS += settings.LAN_HOSTS
        found = " or ".join(f"http://{host}:{port}/" for host in settings.LAN_HOSTS)
        print(f"On this network: {found}" if found else "This computer is not on a network.")
    if token := welcome_token():
        home += reverse("welcome", args=[token])
        print(f"Create the first referee with this link, which works once:\n\n    {home}\n")
    print("Press Ctrl+C to stop.", flush=True)
    connection.close()
    if browser:
        # A text-mode browser would block until it is closed.
        threading.Thread(target=webbrowser.open, args=[home], daemon=True).start()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    proxied = settings.PUBLIC_URL.startswith("https://")
    waitress.serve(
        application,
        sockets=[listener],
        connection_limit=500,  # each watching phone keeps one open
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        url_scheme="https" if proxied else "http",
        trusted_proxy=settings.TRUSTED_PROXY if proxied else None,
        trusted_proxy_headers={"x-forwarded-for"} if proxied else set(),
    )


def _listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"Port {port} is in use. Marchwarden may be running already; "
                f"if not, try: marchwarden --port {port % 65535 + 1}"
            )
        sys.exit(f"Marchwarden cannot listen on {address}, port {port}: {error.strerror}")


def _migrate() -> None:
    if connection.vendor == "postgresql":
        # Processes that start together take turns; closing the connection lets the next in.
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    call_command("migrate", verbosity=0, interactive=False)


def lan_hosts() -> list[str]:
    """This computer's addresses, home networks first, then offices, then containers."""
    found = {ip.ip for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str)}
    usable = [a for a in found if not (ip_address(a).is_loopback or ip_address(a).is_link_local)]
    return sorted(usable, key=lambda a: (not a.startswith("192.168."), a.startswith("172."), a))
