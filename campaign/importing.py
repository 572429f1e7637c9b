"""From lines that were read to units on the roster, and back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from campaign import ledger
from campaign.colours import colour_after
from campaign.models import Army, Campaign, Domain, Entry, Posting, Unit, UnitType
from campaign.reading import Line
from campaign.strength import companies
from campaign.unit_types import KnownTypes, stem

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


class Homes:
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


def muster(
    campaign: Campaign,
    arrivals: Sequence[tuple[Line, UnitType, Army]],
    key: str,
    reason: str,
    battle: str = "",
) -> Posting:
    units = Unit.objects.bulk_create(
        Unit(campaign=campaign, army=army, type=kind, name=line.name, hidden=line.hidden)
        for line, kind, army in arrivals
    )
    entries = [
        Entry(unit=unit, heads=line.count, wounded=line.wounded)
        for unit, (line, _, _) in zip(units, arrivals, strict=True)
        if line.count or line.wounded
    ]
    return ledger.post(campaign, "muster", entries, key=key, reason=reason, battle=battle)


def roster_lines(armies: Mapping[int, Army]) -> Iterator[Line]:
    for unit in sorted(companies(army__in=list(armies), archived=False), key=lambda u: u.army):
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
