"""Redacting the rosters: a domain for its own players, and the public descriptions for all."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from django.db.models import QuerySet

from battles.secrecy.captives import redact_captives
from battles.secrecy.changes import DomainChanges, open_entries
from battles.secrecy.rosters import SECRET
from battles.secrecy.sql import open_member, open_place, run
from battles.secrecy.visible_rosters import (
    Described,
    OwnArmy,
    OwnCharacter,
    OwnPurse,
    OwnUnit,
    VisibleDomain,
    VisibleHistory,
    Whereabouts,
    Wounded,
)
from campaign.display.words import natural
from campaign.ledger import history, strength
from campaign.ledger.payments import balances
from campaign.ledger.wounded import Batch, batches
from campaign.models import Army, Campaign, Character, Domain
from campaign.position import Position
from campaign.roster.purses import Purse, paydays, runs_short

# The names of hidden commanders and places come back as nulls.
_ARMIES = f"""
    SELECT a.name, a.id, a.description, c.name, c.status, p.name, q.name,
           a.place_id, a.destination_id, a.length, a.covered, a.since
    FROM campaign_army a
    LEFT JOIN campaign_character c ON c.id = a.commander_id AND {open_member("c")}
    LEFT JOIN campaign_place p ON p.id = a.place_id AND {open_place("p")}
    LEFT JOIN campaign_place q ON q.id = a.destination_id AND {open_place("q")}
    WHERE a.domain_id = %s AND NOT a.archived AND NOT a.hidden
    ORDER BY a.id
"""
_PLACES = """
    SELECT name, income FROM campaign_place
    WHERE domain_id = %s AND NOT archived AND NOT hidden ORDER BY id
"""
_CHARACTERS = """
    SELECT c.name, c.description, c.dodge, c.status
    FROM campaign_character c JOIN campaign_army a ON a.id = c.army_id
    WHERE a.domain_id = %s AND NOT a.hidden AND NOT c.archived AND NOT c.hidden ORDER BY c.id
"""


def _by_name(sql: str, domain: Domain) -> list[Any]:
    return sorted(run(sql, domain.pk), key=lambda row: natural(row[0]))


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


def redact_history(changes: DomainChanges, postings: Sequence[int]) -> VisibleHistory:
    domain, campaign = changes.domain, changes.domain.campaign
    return VisibleHistory(
        domain.name,
        domain.colour,
        history.changes_in_heads(domain, open_entries, changes.secret),
        campaign.coin,
        campaign.calendar,
        campaign.day,
        changes.redact(postings),
    )


def redact_domain(domain: Domain) -> VisibleDomain:
    """Of one that is not hidden."""
    campaign, armies = domain.campaign, own_armies(domain)
    places, characters = _by_name(_PLACES, domain), _by_name(_CHARACTERS, domain)
    own = None
    if domain.purse:
        purse = Purse(
            balances(domain=domain)[domain.pk],
            sum((army.wages for army in armies), Fraction(0)),
            sum((Fraction(income) for _, income in places if income), Fraction(0)),
        )
        own = OwnPurse(purse.balance, purse.income, purse.paydays_left, runs_short(campaign, purse))
    return VisibleDomain(
        domain.name,
        domain.colour,
        domain.description,
        [name for name, _ in places],
        armies,
        list(map(OwnCharacter._make, characters)),
        *redact_captives(domain),
        own,
        campaign.coin,
        campaign.period,
        campaign.calendar,
        campaign.day,
        None if campaign.day is None else next(paydays(campaign)),
    )


def own_armies(domain: Domain) -> list[OwnArmy]:
    rows = _by_name(_ARMIES, domain)
    units = defaultdict(list)
    hurt = []
    for unit in strength.unit_counts(
        army__in=[row[1] for row in rows], archived=False, hidden=False
    ):
        units[unit.army].append(unit)
        hurt += [unit.pk] if unit.wounded else []
    wounded = batches(domain.campaign, unit__in=hurt)
    return [
        OwnArmy(
            name,
            description,
            commander or "",
            status or "",
            _whereabouts(Position(*position), place, destination, domain.campaign.day),
            [
                OwnUnit(u.name, u.type, u.heads, u.wounded, u.value, u.worth, u.wage)
                for u in units[pk]
            ],
            _by_day(units[pk], wounded),
            Fraction(strength.total(units[pk]).wage),
        )
        for name, pk, description, commander, status, place, destination, *position in rows
    ]


def _whereabouts(
    position: Position, place: str | None, destination: str | None, today: int | None
) -> Whereabouts | None:
    """The days of a march to a hidden place would say how far off it lies."""
    if not position.destination_id:
        return Whereabouts(place or "") if position.place_id else None
    if not destination:
        return Whereabouts()
    left = position.length - position.progress(today or 0)
    return Whereabouts(place or "", destination, left, position.arrives)


def _by_day(units: list[strength.UnitCount], wounded: dict[int, list[Batch]]) -> list[Wounded]:
    heads = Counter[tuple[int | None, str]]()
    for unit in units:
        for due, count in wounded[unit.pk]:
            heads[due, unit.type] += count
    lines = [Wounded(due, kind, count) for (due, kind), count in heads.items()]
    return sorted(lines, key=lambda line: (line.due is None, line.due))
