"""What the rosters say now about those who fought. It is read each time, and never copied."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from battles.models import Battle, Participant
from battles.values.hiding import SITE, RosterStatus
from campaign.models import Handover

# Each is a unit, a character, an army or a domain, and comes with those that it now belongs to.
_PARTICIPANTS = Participant.objects.values_list(
    "battle",
    "key",
    "unit",
    "character",
    Coalesce("unit__hidden", "character__hidden"),
    Coalesce("army", "unit__army", "character__army"),
    Coalesce("army__hidden", "unit__army__hidden", "character__army__hidden"),
    Coalesce("domain", "army__domain", "unit__army__domain", "character__army__domain"),
    Coalesce(
        "domain__hidden",
        "army__domain__hidden",
        "unit__army__domain__hidden",
        "character__army__domain__hidden",
    ),
)
_HANDOVERS = Handover.objects.filter(
    posting__campaign=OuterRef("campaign"), posting__battle=OuterRef("slug"), posting__stands=True
)
_SITES = Battle.objects.filter(site__isnull=False).values_list(
    *("pk", "site", "site__name", "site__hidden", "site__domain", "site__domain__hidden"),
    Subquery(_HANDOVERS.order_by("pk").values("giver")[:1]),
    Subquery(_HANDOVERS.order_by("-pk").values("taker")[:1]),
)


def roster_statuses(battles: Sequence[Battle]) -> dict[int, dict[str, RosterStatus]]:
    """By battle, and then by key. The battles are of one campaign."""
    statuses: dict[int, dict[str, RosterStatus]] = defaultdict(dict)
    rows = _PARTICIPANTS.filter(battle__in=battles) if battles else ()
    for battle, key, unit, character, hidden, *owners in rows:
        army, army_hidden, domain, domain_hidden = owners
        if unit or character:
            status = RosterStatus(
                "unit" if unit else "character", unit or character, hidden, *owners
            )
        elif army:
            status = RosterStatus(
                "army", army, army_hidden, domain=domain, domain_hidden=domain_hidden
            )
        else:
            status = RosterStatus("domain", domain, domain_hidden)
        statuses[battle][key] = status
    if at_places := [battle for battle in battles if battle.site_id]:
        for battle, site in _sites(at_places):
            statuses[battle][SITE] = site
    return statuses


def _sites(battles: Sequence[Battle]) -> Iterator[tuple[int, RosterStatus]]:
    sites = _SITES.filter(pk__in=[battle.pk for battle in battles])
    for battle, pk, name, hidden, domain, domain_hidden, first, last in sites:
        site = RosterStatus(
            "place", pk, hidden, domain=domain, domain_hidden=bool(domain_hidden), name=name
        )
        yield battle, site if last == first else site._replace(taker=last, giver=first)
