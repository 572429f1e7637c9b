"""The Atom feed. Readers pass entries on, so it carries whole reports and no link back.

Django's Atom writer insists on a link for the feed and for each entry, so it does not serve.
"""

from uuid import NAMESPACE_URL, uuid5

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac

from battles.exports import html
from battles.exports.outline import battle_outline
from battles.exports.text import printable
from battles.models import Battle
from battles.reports.build import as_seen_by, report
from campaign.models import Campaign, Domain

LATEST = 10


def write(campaign: Campaign, domain: Domain | None = None) -> str:
    entries = []
    shared = Battle.objects.filter(campaign=campaign).for_players()
    latest = list(shared.latest_first()[:LATEST])
    for record, audience in as_seen_by(latest, domain, passed_on=True):
        told = report(record, audience)
        _, *body = battle_outline(told, dice=True)
        entries.append(
            {
                "id": uuid5(NAMESPACE_URL, f"marchwarden:battle:{told.slug}").urn,
                "title": told.title,
                "summary": told.standing,
                "updated": record.battle.changed.isoformat(timespec="seconds"),
                "content": html.write(body, html.PLAIN),
            }
        )
    now = timezone.now().isoformat(timespec="seconds")
    context = {
        "id": uuid5(NAMESPACE_URL, salted_hmac("feed", str(campaign.pk)).hexdigest()).urn,
        "name": campaign.name,
        "updated": max((entry["updated"] for entry in entries), default=now),
        "entries": entries,
    }
    return printable(render_to_string("exports/feed.xml", context))
