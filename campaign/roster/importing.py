"""From lines that were read to units on the roster, and back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from campaign import ledger
from campaign.display.colours import colour_after
from campaign.display.words import number
from campaign.ledger.strength import unit_counts
from campaign.models import Army, Campaign, Domain, Entry, Unit, UnitType
from campaign.reading import Line
from campaign.roster.unit_types import KnownTypes, stem

UNALIGNED = "Unaligned"

TypeKey = tuple[str, Fraction | None, Fraction | None]


@dataclass
class Match:
    """One way that a type is written, and the campaign's type that it resembles."""

    line: Line
    type: UnitType | None

    @property
    def settled(self) -> bool:
        """False when the type is unknown, or the file gives it other values."""
        kind, line = self.type, self.line
        return bool(kind and line.value in (None, kind.value) and line.worth in (None, kind.worth))


def type_key(line: Line, known: KnownTypes) -> TypeKey:
    kind = known.match(line.type)
    exact = kind and kind.name == line.type
    return (f"={line.type}" if exact else stem(line.type), line.value, line.worth)


def match_types(lines: Iterable[Line], known: KnownTypes) -> dict[TypeKey, Match]:
    matches: dict[TypeKey, Match] = {}
    for line in lines:
        matches.setdefault(type_key(line, known), Match(line, known.match(line.type)))
    return matches


class ArmyFinder:
    """Finds armies and domains by name, whatever the letter case, and founds the missing ones."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        domains = Domain.objects.filter(campaign=campaign, archived=False)
        self.domains = {domain.name.casefold(): domain for domain in domains}
        self.armies: dict[str, list[Army]] = {}
        for army in Army.objects.filter(campaign=campaign, archived=False).select_related("domain"):
            self.armies.setdefault(army.name.casefold(), []).append(army)

    def find(self, army: str, domain: str) -> list[Army]:
        named = self.armies.get(army.casefold(), [])
        return [each for each in named if domain.casefold() in ("", each.domain.name.casefold())]

    def domain(self, name: str) -> Domain:
        if name.casefold() not in self.domains:
            self.domains[name.casefold()] = Domain.objects.create(
                campaign=self.campaign, name=name, colour=colour_after(len(self.domains))
            )
        return self.domains[name.casefold()]

    def army(self, name: str, domain: str) -> Army:
        if found := self.find(name, domain):
            return found[0]
        army = Army.objects.create(
            campaign=self.campaign, name=name, domain=self.domain(domain or UNALIGNED)
        )
        self.armies.setdefault(name.casefold(), []).append(army)
        return army


class Arrival(NamedTuple):
    line: Line
    type: UnitType  # saved with its first unit, if it is new
    army: str
    domain: str


def muster(campaign: Campaign, arrivals: Sequence[Arrival], reason: str) -> list[Unit]:
    """New units, and any types, armies and domains that they need, as one posting."""
    with ledger.locked(campaign):
        finder = ArmyFinder(campaign)
        for arrival in arrivals:
            if arrival.type.pk is None:
                _add_type(arrival.type)
        units = Unit.objects.bulk_create(
            Unit(
                campaign=campaign,
                army=finder.army(army, domain),
                type=kind,
                name=line.name,
                hidden=line.hidden,
            )
            for line, kind, army, domain in arrivals
        )
        entries = [
            Entry(unit=unit, heads=line.count, wounded=line.wounded)
            for unit, (line, *_) in zip(units, arrivals, strict=True)
            if line.count or line.wounded
        ]
        ledger.post(campaign, "muster", entries, reason=reason)
        return units


def _add_type(kind: UnitType) -> None:
    in_use = UnitType.objects.filter(campaign=kind.campaign, archived=False)
    if in_use.filter(name__iexact=kind.name).exists():
        kind.name = f"{kind.name[:70]} ({number(kind.value)}, {number(kind.worth)})"
    kind.save()


def roster_lines(armies: Mapping[int, Army]) -> Iterator[Line]:
    for unit in sorted(unit_counts(army__in=list(armies), archived=False), key=lambda u: u.army):
        army = armies[unit.army]
        yield Line(
            count=unit.heads,
            type=unit.type,
            name=unit.name,
            army=army.name,
            domain=army.domain.name,
            value=unit.value,
            worth=unit.worth,
            wounded=unit.wounded,
            hidden=unit.hidden or army.secret,
        )
