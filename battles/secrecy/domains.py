"""Redacting the rosters: a domain for its own players, and the public descriptions for all."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import takewhile

from django.db.models import OuterRef, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce

from battles.secrecy.captives import redact_captives
from battles.secrecy.changes import DomainChanges
from battles.secrecy.sieges import known_sieges
from battles.secrecy.stores import KnownCells
from battles.visible.rosters import (
    Described,
    OwnArmy,
    OwnCharacter,
    OwnPurse,
    OwnSiege,
    OwnUnit,
    VisibleDomain,
    VisibleHistory,
    Whereabouts,
    Wounded,
)
from campaign import known
from campaign.fields.own import Cell
from campaign.fields.table import UNIT_FIELDS
from campaign.ledger import charting, strength
from campaign.ledger.wounded import Batch, batches
from campaign.models import Army, Campaign, Domain, Place
from campaign.position import Position
from campaign.roster.known_money import known_balance
from campaign.roster.purses import Purse, paydays, runs_short
from campaign.rule_sets import uses

_BY_NAME = ("name__natural", "pk")


def _if_known(rows: QuerySet, link: str, column: str = "name") -> Coalesce:
    found = Subquery(rows.filter(pk=OuterRef(link)).values(column))
    return Coalesce(found, Value(""), output_field=TextField())


@known.per_reader
def _armies(reader: str) -> QuerySet:
    characters, places = known.characters(reader), known.places(reader)
    armies = known.armies(reader).filter(archived=False).order_by(*_BY_NAME)
    return armies.values_list(
        *("pk", "name", "description", "own"),
        _if_known(characters, "commander"),
        _if_known(characters, "commander", "status"),
        _if_known(places, "place"),
        _if_known(places, "destination"),
        *Position._fields,
    )


def redact_descriptions(campaign: Campaign, reader: str) -> list[Described]:
    sources = (
        ("Domains", known.domains(reader), "colour"),
        ("Armies", known.armies(reader), "domain__colour"),
        ("Characters", known.characters(reader), "army__domain__colour"),
    )
    return [
        Described(kind, name, colour or "", text)
        for kind, rows, colour_field in sources
        for name, colour, text in rows.filter(campaign=campaign, archived=False)
        .exclude(description="")
        .order_by(*_BY_NAME)
        .values_list("name", colour_field, "description")
    ]


def redact_history(changes: DomainChanges, postings: Sequence[int]) -> VisibleHistory:
    domain, campaign = changes.domain, changes.domain.campaign
    return VisibleHistory(
        domain.name,
        domain.colour,
        charting.changes_in_heads(domain, changes.known.entries),
        campaign.coin,
        campaign.calendar,
        campaign.day,
        changes.redact(pk__in=postings),
    )


def redact_domain(domain: Domain) -> VisibleDomain:
    """Of one that is not hidden from its own players."""
    campaign, cells = domain.campaign, KnownCells(domain.campaign)
    armies = own_armies(domain, cells)
    held = known.places(domain.key).filter(domain=domain, archived=False)
    places = list(held.order_by(*_BY_NAME).values_list("pk", "name", "income", "own"))
    stocked = cells.of(
        "place", [Place(pk=pk, domain=domain, own=own) for pk, *_, own in places if own]
    )
    besieged = known_sieges(domain)
    paying = (n for pk, _, n, _ in places if n and not (pk in besieged and besieged[pk].blockade))
    serving = known.characters(domain.key).filter(army__domain=domain, archived=False)
    characters = serving.order_by(*_BY_NAME).values_list(*OwnCharacter._fields)
    own = None
    if domain.purse:
        purse = Purse(
            known_balance(domain),
            sum((army.wages for army in armies), Fraction(0)),
            sum(paying, Fraction(0)),
        )
        own = OwnPurse(purse.balance, purse.income, purse.paydays_left, runs_short(campaign, purse))
    return VisibleDomain(
        domain.name,
        domain.colour,
        domain.description,
        [name for _, name, *_ in places],
        armies,
        [
            OwnCharacter(name, description, dodge if uses(campaign, "dodge") else None, status)
            for name, description, dodge, status in characters
        ],
        *redact_captives(domain),
        own,
        campaign.coin,
        campaign.period,
        campaign.calendar,
        campaign.day,
        None if campaign.day is None else next(paydays(campaign)),
        [
            OwnSiege(each.name, each.since, list(each.besiegers.values()))
            for each in besieged.values()
        ],
        cells.of("domain", [domain])[domain.pk],
        [(name, stocked[pk]) for pk, name, *_ in places if stocked.get(pk)],
    )


def own_armies(domain: Domain, cells: KnownCells | None = None) -> list[OwnArmy]:
    campaign, cells = domain.campaign, cells or KnownCells(domain.campaign)
    armies = list(_armies(domain.key).filter(domain=domain))
    units = defaultdict(list)
    hurt = []
    in_sight = known.units(domain.key).filter(army__in=[army[0] for army in armies], archived=False)
    for unit in strength.unit_counts(pk__in=in_sight):
        units[unit.army].append(unit)
        hurt += [unit.pk] if unit.wounded else []
    wounded = batches(campaign, pk__in=hurt)
    later = {pk for army in armies for pk, _ in Position(*army[8:]).course.onward}
    stops = dict(known.places(domain.key).filter(pk__in=later).values_list("pk", "name"))
    stocked = cells.of("army", [Army(pk=a[0], domain=domain, own=a[3]) for a in armies if a[3]])
    of_units = cells.of_units([unit for own in units.values() for unit in own])
    return [
        OwnArmy(
            name,
            description,
            commander,
            status,
            _whereabouts(Position(*position), place, goal, campaign.day, stops),
            [_own_unit(u, of_units[u.pk]) for u in units[pk]],
            _by_day(units[pk], wounded),
            Fraction(strength.total(units[pk]).wage),
            cells.totals(units[pk]) + stocked.get(pk, []),
        )
        for pk, name, description, _, commander, status, place, goal, *position in armies
    ]


def _own_unit(unit: strength.UnitCount, cells: list[Cell]) -> OwnUnit:
    fields = {**unit.fields, "wage": unit.wage}
    theirs = {name: fields[name] for name, field in UNIT_FIELDS.items() if field.players}
    theirs |= {cell.key: cell.text for cell in cells}
    return OwnUnit(unit.type, unit.heads, unit.wounded, unit.value, unit.worth, theirs, cells)


def _whereabouts(
    position: Position, place: str, destination: str, today: int | None, stops: Mapping[int, str]
) -> Whereabouts | None:
    """The days of a march to a hidden place would say how far off it lies."""
    if not position.destination_id:
        return Whereabouts(place) if position.place_id else None
    if not destination:
        return Whereabouts()
    left = position.length - position.progress(today or 0)
    onward = [
        stops[leg.place]
        for leg in takewhile(lambda leg: leg.place in stops, position.course.onward)
    ]
    origin = "" if position.course.start else place
    return Whereabouts(origin, destination, left, position.arrives, onward)


def _by_day(units: list[strength.UnitCount], wounded: dict[int, list[Batch]]) -> list[Wounded]:
    heads = Counter[tuple[int | None, str]]()
    for unit in units:
        for due, count in wounded[unit.pk]:
            heads[due, unit.type] += count
    lines = [Wounded(due, kind, count) for (due, kind), count in heads.items()]
    return sorted(lines, key=lambda line: (line.due is None, line.due))
