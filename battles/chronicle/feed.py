"""The Atom feed. Readers pass entries on, so it carries whole reports and no link back.

Django's Atom writer insists on a link for the feed and for each entry, so it does not serve.
"""

from collections.abc import Iterable
from uuid import NAMESPACE_URL, uuid5

from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac

from battles.exports import html
from battles.exports.outline import battle_outline
from battles.exports.text import printable
from battles.reports.build import report
from battles.secrecy.visible import VisibleBattle

LATEST = 10
_NEVER = "1970-01-01T00:00:00+00:00"


def write(campaign: int, name: str, battles: Iterable[VisibleBattle]) -> str:
    entries = []
    for battle in battles:
        told = report(battle)
        _, *body = battle_outline(told, dice=True)
        entries.append(
            {
                "id": uuid5(NAMESPACE_URL, f"marchwarden:battle:{told.slug}").urn,
                "title": told.title,
                "summary": told.standing,
                "updated": battle.changed.isoformat(timespec="seconds"),
                "content": html.write(body, html.PLAIN),
            }
        )
    context = {
        "id": uuid5(NAMESPACE_URL, salted_hmac("feed", str(campaign)).hexdigest()).urn,
        "name": name,
        "updated": max((entry["updated"] for entry in entries), default=_NEVER),
        "entries": entries,
    }
    return printable(render_to_string("exports/feed.xml", context))
