"""Start-up, safe to repeat: take the port, bring the database up to date, serve."""

import errno
import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import ip_address

from django.conf import settings
from django.core.checks import Tags
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from campaign.project import phones, ports, schema, web
from campaign.project.environment import unusable_folder
from campaign.project.network import allow_hosts, as_host, look_around, own_addresses
from campaign.project.options import Options
from campaign.project.running import Claim
from campaign.referees import welcome_token


@dataclass
class Elsewhere:
    """Another process serves this data folder."""

    home: str


def prepare(asked: Options) -> "Site | Elsewhere":
    claim = Claim()
    if asked.port is not None or asked.listen:
        claim.take()  # a host may well run several
    elif home := claim.take_or_find():
        return Elsewhere(home)
    try:
        return Site(asked, claim)
    except BaseException:
        claim.release()  # the window stays open to say why, and must not block another try
        raise


def first_page() -> str:
    try:
        token = welcome_token()
    finally:
        connection.close()  # this thread serves no requests
    return reverse("welcome", args=[token]) if token else "/"


class Site:
    def __init__(self, asked: Options, claim: Claim) -> None:
        self._claim = claim
        hosted = bool(asked.listen or settings.PUBLIC_URL)
        self.lan = asked.lan or (not hosted and phones.remembered())
        address = ports.EVERYWHERE if self.lan else (asked.listen or ports.LOOPBACK).strip("[]")
        self.usual_port = ports.usual_port() if asked.port is None else asked.port
        free = asked.window and asked.port is None and not hosted
        listener = (ports.listen_near if free else ports.listen)(address, self.usual_port)
        try:
            # The rest are for programmers. These load every view, so a broken install shows now.
            call_command("check", tags=[Tags.urls], stdout=io.StringIO())
            _check_writable()
            schema.bring_up_to_date()
        except BaseException:
            listener.close()
            raise
        finally:
            connection.close()

        bound, self.port = listener.getsockname()[:2]
        everywhere = ip_address(bound).is_unspecified
        own = ports.LOOPBACK if everywhere else bound
        allow_hosts(own_addresses() if everywhere else {address, bound})
        if self.lan:
            look_around()
        local = f"http://{as_host(own)}:{self.port}"
        self.homes = [settings.PUBLIC_URL or local]
        if local not in self.homes and as_host(own) in settings.LOCAL_HOSTS:
            self.homes.append(local)  # which works before the tunnel is up
        self.home = self.homes[-1]

        # A proxy on this computer connects from the address that it connects to.
        proxy = (settings.TRUSTED_PROXY or own) if settings.PUBLIC_URL else None
        self._web = web.Server(WSGIHandler(), listener, proxy)
        if not hosted:
            phones.install(phones.Switch(self._web.listen_on, on=self.lan))
        claim.announce(self.home)

    def run(self, ready: Callable[[], object]) -> None:
        """Until `stop`, or SystemExit."""
        try:
            ready()
            self._web.run()
        finally:
            self._claim.withdraw()
            try:
                if connection.vendor == "sqlite":
                    # People copy the one file, so leave nothing in the -wal beside it.
                    connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
                connection.close()
            finally:
                self._claim.release()

    def stop(self) -> None:
        self._web.stop()


def _check_writable() -> None:
    """SQLite would open a read-only database without a word, and fail at the first change."""
    if connection.vendor == "sqlite":
        file = str(settings.DATABASES["default"]["NAME"])
        for path in (os.path.dirname(file), file):
            if os.path.exists(path) and not os.access(path, os.W_OK):
                raise unusable_folder(path, PermissionError(errno.EACCES, "It is read-only"))
