"""Redacting the rosters: a domain for its own players, and the public descriptions for all."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from battles.models import Battle
from battles.secrecy.hiding import Hiding
from battles.secrecy.rosters import SECRET, ties_of, transferred_into_secrecy
from battles.secrecy.visible_rosters import (
    Described,
    OwnArmy,
    OwnChange,
    OwnCharacter,
    UnitNumbers,
    VisibleDomain,
)
from campaign.ledger import history, strength
from campaign.models import Army, Campaign, Character, Domain, Entry, Place, Posting
from campaign.models.ledger import LATEST_FIRST, POSTING_KINDS

# These may have a hidden other half. They share one heading with battles that are not shared.
_DISCREET = ("split", "merge", "transfer", "correct", "revise", "archive")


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
    """In two parts, because its history is read a page at a time."""

    def __init__(self, domain: Domain) -> None:
        self.domain, self.open = domain, _open_entries(domain.campaign_id)
        self.entries = self.open.filter(domain=domain)

    def postings(self) -> QuerySet:
        """The ids of those that its players may know of, latest first."""
        postings = Posting.objects.filter(pk__in=self.entries.values("posting"))
        return postings.order_by(*LATEST_FIRST).values_list("pk", flat=True)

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
            history.changes_in_heads(domain, self.open),
            domain.campaign.calendar,
            domain.campaign.day,
            _own_changes(domain, self.entries.filter(posting__in=postings), postings),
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


def _open_entries(campaign: int) -> QuerySet[Entry]:
    # A change that was taken back is left out, with its reversal, like an undone step.
    seen = Entry.objects.filter(
        unit__hidden=False, unit__army__hidden=False, unit__army__domain__hidden=False
    )
    seen = seen.exclude(unit__in=transferred_into_secrecy(campaign))
    return seen.filter(posting__reversal=None).exclude(posting__kind="reversal")


def _own_changes(domain: Domain, wanted: QuerySet[Entry], order: Sequence[int]) -> list[OwnChange]:
    """Reasons stay with the referee: they name battles and units freely."""
    rows = list(
        wanted.order_by("pk").values_list(
            *("posting", "posting__session__number", "posting__kind", "posting__battle", "unit"),
            *("unit__army__name", "heads", "wounded", "type__name", "unit__name"),
        )
    )
    rows.sort(key=lambda row: order.index(row[0]))
    seen_in = _units_seen_in(domain, {row[3] for row in rows})
    changes: dict[tuple[int, bool], OwnChange] = {}
    for posting, session, kind, slug, unit, army, *numbers in rows:
        told = unit in seen_in.get(slug, ()) if slug else kind not in _DISCREET
        title, link = (POSTING_KINDS[kind], slug) if told else ("", "")
        change = changes.setdefault((posting, told), OwnChange(session, title, link, []))
        change.lines.append((army, UnitNumbers._make(numbers)))
    return list(changes.values())


def _units_seen_in(domain: Domain, slugs: set[str]) -> dict[str, set[int]]:
    """By shared battle, the units that its report does not hide."""
    shared = Battle.objects.for_players().filter(campaign=domain.campaign_id, slug__in=slugs)
    battles = list(shared.only("campaign", "slug", "overrides", "site"))
    ties, seen = ties_of(battles), {}
    for battle in battles:
        own = ties[battle.pk]
        hidden = Hiding(own, battle.overrides).keys()
        # An army that has since changed domain may have fought for a hidden one.
        if any(
            t.kind == "domain" and t.pk == domain.pk and k not in hidden for k, t in own.items()
        ):
            seen[battle.slug] = {
                t.pk for key, t in own.items() if t.kind == "unit" and key not in hidden
            }
    return seen
