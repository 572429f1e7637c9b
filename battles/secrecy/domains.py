"""Redacting the rosters: a domain for its own players, and the public descriptions for all."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from battles.secrecy.changes import DomainChanges
from battles.secrecy.rosters import SECRET
from battles.secrecy.visible_rosters import (
    Described,
    OwnArmy,
    OwnCharacter,
    UnitNumbers,
    VisibleDomain,
)
from campaign.ledger import history, strength
from campaign.models import Army, Campaign, Character, Domain, Place


def _armies(campaign: int) -> QuerySet[Army]:
    seen = Army.objects.filter(
        campaign=campaign, archived=False, hidden=False, domain__hidden=False
    )
    return seen.order_by("name__natural", "pk")


def _characters(campaign: int) -> QuerySet[Character]:
    return (
        Character.objects.filter(campaign=campaign, archived=False)
        .exclude(SECRET)
        .order_by("name__natural", "pk")
    )


def redact_descriptions(campaign: Campaign) -> list[Described]:
    domains = Domain.objects.filter(campaign=campaign, archived=False, hidden=False)
    sources = (
        ("Domains", domains.order_by("name__natural", "pk"), "colour"),
        ("Armies", _armies(campaign.pk), "domain__colour"),
        ("Characters", _characters(campaign.pk), "army__domain__colour"),
    )
    return [
        Described(kind, name, colour or "", text)
        for kind, rows, colour_field in sources
        for name, colour, text in rows.exclude(description="").values_list(
            "name", colour_field, "description"
        )
    ]


class DomainRedaction:
    def __init__(self, domain: Domain) -> None:
        self.domain, self.changes = domain, DomainChanges(domain)

    def redact(self, postings: Sequence[int]) -> VisibleDomain:
        domain = self.domain
        held = Place.objects.filter(domain=domain, archived=False, hidden=False).order_by(
            "name__natural", "pk"
        )
        characters = _characters(domain.campaign_id).filter(army__domain=domain)
        return VisibleDomain(
            domain.name,
            domain.colour,
            domain.description,
            list(held.values_list("name", flat=True)),
            _own_armies(domain),
            list(map(OwnCharacter._make, characters.values_list(*OwnCharacter._fields))),
            history.changes_in_heads(domain, self.changes.open),
            domain.campaign.calendar,
            domain.campaign.day,
            self.changes.redact(postings),
        )


def _own_armies(domain: Domain) -> list[OwnArmy]:
    armies = list(
        _armies(domain.campaign_id)
        .filter(domain=domain)
        .select_related("place__domain", "commander")
    )
    units = defaultdict(list)
    for unit in strength.unit_counts(army__in=armies, archived=False, hidden=False):
        units[unit.army].append(UnitNumbers(unit.heads, unit.wounded, unit.type, unit.name))
    led = Character.objects.filter(SECRET, pk__in=[army.commander_id for army in armies])
    secret = set(led.values_list("pk", flat=True))
    return [
        OwnArmy(
            army.name,
            army.description,
            army.commander.name if army.commander and army.commander_id not in secret else "",
            army.place.name
            if army.place and not (army.destination_id or army.place.secret)
            else "",
            units[army.pk],
        )
        for army in armies
    ]
