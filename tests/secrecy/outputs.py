"""All that players can get of a campaign, by every address in the route table."""

import re
from hashlib import sha256
from html import unescape
from io import BytesIO
from itertools import product
from zipfile import ZipFile

from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from battles.exports.formats import FORMATS
from battles.models import Battle
from battles.publishing.zips import POST_ZIPS, WAR_ZIPS
from tests import routes
from tests.table import HTMX

EXPORTS = [f"?download&format={name}" for name in FORMATS] + ["?download&front_matter=on"]
EXPORTS += [f"?zip={kind}" for kind in WAR_ZIPS | POST_ZIPS]


def unpacked(content):
    """Every file in the open, so that a secret would be seen, and a digest of the zip's bytes."""
    with ZipFile(BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if not name.startswith(("fonts/", "styles/"))]
        files = [f"{name}\n{archive.read(name).decode(errors='replace')}" for name in names]
    return "\n".join([*files, sha256(content).hexdigest()])


def addresses(campaign, slugs, link):
    """Those that give something to the readers of this link."""
    whose = f"domain={link.domain_id}" if link.domain else ""
    # A new kind of part in an address fails here until it is given its values.
    parts = {
        "token": [link.token],
        "link": [link.pk, *([] if link.domain else [0])],
        "campaign_id": [campaign.pk],
        "slug": slugs,
        "number": [1, 2],
        "key": ["map", "own-map", "open-photo", "private-photo", "unseen-photo"],
        "name": ["card", "manpower", "battlefield", "map"],
    }
    for name, pattern, needed in routes.patterns():
        if pattern.startswith("p/") or name in routes.FOR_PLAYERS:
            for values in product(*(parts[part] for part in needed)):
                address = reverse(name, args=values)
                if name.startswith("export"):
                    yield from (f"{address}{query}&{whose}" for query in EXPORTS)
                else:
                    yield address if pattern.startswith("p/") else f"{address}?{whose}"


def all_that_is_read_by(link, owner, unshared=()):
    """By address: status, headers and body. It follows each page's poll and its next page too."""
    campaign = link.campaign
    shared = Battle.objects.filter(campaign=campaign).known_to(link.reader).order_by("slug")
    waiting = list(addresses(campaign, list(shared.values_list("slug", flat=True)), link))
    waiting += [a for a in addresses(campaign, unshared, link) if a.startswith("/p/")]
    got, player = {}, Client()
    cache.clear()
    while waiting:
        address = waiting.pop()
        if address in got:
            continue
        client = player if address.startswith("/p/") else owner
        response = client.get(address, headers=HTMX if "seen=" in address else None)
        zipped = response.get("Content-Type") == "application/zip"
        text = unpacked(response.content) if zipped else response.content.decode(errors="replace")
        got[address] = f"{response.status_code} {sorted(response.headers.items())}\n{text}"
        if client is player:
            found = map(unescape, re.findall(r'(?:hx-get="[^"?]*|href=")(\?[^"]+)', text))
            queries = [
                each for query in found for each in (query, query.replace("seen=", "seen=0"))
            ]
            waiting += [address.partition("?")[0] + q for q in queries if "seen=" not in address]
    return got


def all_that_players_get(owner, campaign, unshared=()):
    links = campaign.links.order_by("token")
    return {k: v for link in links for k, v in all_that_is_read_by(link, owner, unshared).items()}
