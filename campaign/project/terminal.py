"""Serving from a terminal, or as a service."""

import sys
import webbrowser

from django.conf import settings

from campaign.project.options import Options
from campaign.project.starting import open_browser, start, when_told_to_stop


def serve(asked: Options) -> None:
    site = start(asked)
    from campaign.project.server import Elsewhere, first_page  # they need Django started

    if isinstance(site, Elsewhere):
        print(f"Marchwarden is running already, at {site.home}{first_page()}")
        if asked.lan:
            print("--lan changed nothing. Let phones in on its Share page, or stop it first.")
        if asked.browser:
            webbrowser.open(site.home + first_page())
        return
    print(f"Marchwarden is at {site.homes[0]}/ and keeps its data in {settings.DATA}")
    if site.home != site.homes[0]:
        print(f"On this computer it is also at {site.home}/")
    if site.lan:
        found = " or ".join(f"http://{host}:{site.port}/" for host in settings.LAN_HOSTS)
        print(f"On this network: {found}" if found else "This computer is not on a network.")
    if (page := first_page()) != "/":
        links = "\n or ".join(home + page for home in site.homes)
        print(f"Create the first referee with this link, which works once:\n\n    {links}\n")

    def announce() -> None:
        when_told_to_stop(sys.exit)
        print("Press Ctrl+C to stop.", flush=True)
        if asked.browser:
            open_browser(site.home + page)

    site.run(announce)
