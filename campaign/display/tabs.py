"""The referee's tabs, one for each job, and the pages under them."""

from functools import lru_cache
from typing import NamedTuple

from django.urls import reverse


class Tab(NamedTuple):
    pages: dict[str, str]  # by the name of its address; the first is the tab's own
    more: tuple[str, ...] = ()  # what other addresses under it begin with


TABS = {
    "Home": Tab(
        {
            "home": "Situation",
            "orders": "Orders",
            "map": "Map",
            "places": "Places",
            "calendar": "Calendar",
        },
        ("time",),
    ),
    "Battles": Tab({"battles": "Battles"}),
    "Armies": Tab(
        {
            "armies": "Armies",
            "domains": "Domains",
            "characters": "Characters",
            "captives": "Captives",
            "types": "Unit types",
        },
        ("units", "import", "muster", "columns"),
    ),
    "History": Tab({"history": "Changes", "sessions": "Sessions and recaps"}),
    "Share": Tab({"share": "Players", "export_chronicle": "Publish"}, ("sightings",)),
    "Settings": Tab({"settings": "Settings"}),
}


class Link(NamedTuple):
    label: str
    address: str
    current: bool


def tabs(campaign: int, path: str, takes_orders: bool) -> tuple[list[Link], list[Link]]:
    """The tabs, and the pages under the one that this path is in."""
    return _tabs(campaign, path.split("/")[3] if path.count("/") > 2 else "?", takes_orders)


@lru_cache(maxsize=256)
def _tabs(campaign: int, section: str, takes_orders: bool) -> tuple[list[Link], list[Link]]:
    top, under = [], []
    for label, tab in TABS.items():
        used = (page for page in tab.pages.items() if takes_orders or page[0] != "orders")
        addresses = {title: reverse(name, args=[campaign]) for name, title in used}
        pages = [Link(title, to, to.split("/")[3] == section) for title, to in addresses.items()]
        current = section in tab.more or any(page.current for page in pages)
        top.append(Link(label, pages[0].address, current))
        if current and len(pages) > 1:
            under = pages
    return top, under
