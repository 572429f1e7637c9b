"""A domain's own page, in words."""

from typing import NamedTuple

from markupsafe import Markup

from battles.chronicle import changes
from battles.secrecy.visible_rosters import OwnArmy, VisibleDomain
from campaign.display.charts import strength_chart
from campaign.display.words import counted, labelled, listed, troops


class Card(NamedTuple):
    name: str
    detail: str
    description: str
    lines: tuple[str, ...] = ()


class Change(NamedTuple):
    session: int | None
    day: str
    kind: str
    lines: list[str]
    battle: str


class DomainPage(NamedTuple):
    name: str
    colour: str
    description: str
    places: str
    armies: list[Card]
    characters: list[Card]
    chart: Markup | None
    changes: list[Change]


def domain_page(domain: VisibleDomain) -> DomainPage:
    return DomainPage(
        domain.name,
        domain.colour,
        domain.description,
        listed(domain.places),
        list(map(_army, domain.armies)),
        [Card(c.name, f"Dodge {c.dodge}, {c.status}", c.description) for c in domain.characters],
        strength_chart(domain.strength, domain.colour, domain.calendar, domain.today),
        [
            Change(
                each.session,
                domain.calendar.write(each.day, domain.today),
                changes.heading(each),
                changes.lines(each, domain.calendar),
                each.battle,
            )
            for each in domain.changes
        ],
    )


def _army(army: OwnArmy) -> Card:
    facts = [counted(sum(unit.heads for unit in army.units), "head")]
    if army.commander:
        facts.append(f"under {army.commander}")
    if army.place:
        facts.append(f"at {army.place}")
    lines = tuple(
        labelled(unit.name, troops(unit.heads, unit.type))
        + (f", and {unit.wounded:,} wounded" if unit.wounded else "")
        for unit in army.units
    )
    return Card(army.name, ", ".join(facts), army.description, lines)
