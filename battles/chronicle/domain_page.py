"""A domain's war room and its history, in words."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from markupsafe import Markup

from battles.chronicle import changes
from battles.visible.rosters import (
    Captive,
    OwnArmy,
    OwnCharacter,
    OwnPurse,
    OwnSiege,
    VisibleDomain,
    VisibleHistory,
    Whereabouts,
)
from campaign.display.charts import strength_chart
from campaign.display.words import counted, labelled, listed, number, troops, within
from campaign.fields.own import Cell


class ArmyCard(NamedTuple):
    name: str
    description: str
    commander: str
    where: str
    countdown: str
    heads: int
    wages: str
    units: list[tuple[str, Sequence[Cell]]]
    wounded: list[str]
    cells: Sequence[Cell]


class WarRoom(NamedTuple):
    name: str
    colour: str
    description: str
    date: str
    places: str
    figures: list[tuple[str, str]]
    money: str
    short: bool  # of money, now or at the next payday
    armies: list[ArmyCard]
    characters: list[OwnCharacter]
    taken: list[str]
    held: list[str]
    sieges: list[tuple[str, str]]  # each with how long it has lasted
    place_cells: Sequence[tuple[str, Sequence[Cell]]]


class Change(NamedTuple):
    session: int | None
    day: str
    kind: str
    lines: list[str]
    battle: str


class History(NamedTuple):
    name: str
    colour: str
    chart: Markup | None
    changes: list[Change]


def war_room(domain: VisibleDomain) -> WarRoom:
    units, purse = [unit for army in domain.armies for unit in army.units], domain.purse
    wages = sum((army.wages for army in domain.armies), Fraction(0))
    counts = ("Fit", sum(u.heads for u in units)), ("Wounded", sum(u.wounded for u in units))
    sums = (f"Wages a {domain.period}", wages), ("Income", purse.income if purse else 0)
    figures = [(label, number(count)) for label, count in counts if count]
    figures += [(label, f"{number(amount)} {domain.coin}") for label, amount in sums if amount]
    if purse:
        label = "In arrears" if purse.balance < 0 else "Purse"
        figures.append((label, f"{number(abs(purse.balance))} {domain.coin}"))
    figures += [(cell.label, cell.text) for cell in domain.cells]
    return WarRoom(
        domain.name,
        domain.colour,
        domain.description,
        domain.calendar.write(domain.today),
        listed(domain.places),
        figures,
        _money(domain, purse) if purse and wages else "",
        bool(purse and (purse.balance < 0 or purse.paydays_left == 0)),
        [_army(army, domain) for army in domain.armies],
        domain.characters,
        _captives(domain.taken, "held by"),
        _captives(domain.held, "of"),
        [_siege(each, domain) for each in domain.sieges],
        domain.place_cells,
    )


def _siege(siege: OwnSiege, domain: VisibleDomain) -> tuple[str, str]:
    began, days = (
        domain.calendar.write(siege.since, domain.today),
        (domain.today or 0) - siege.since,
    )
    said = (
        f"{siege.place} has been besieged by {listed(map(within, siege.besiegers))} since {began}."
    )
    return said, counted(days, "day") if days > 0 else ""


def _money(domain: VisibleDomain, purse: OwnPurse) -> str:
    left, write = purse.paydays_left, domain.calendar.write
    if left is None:
        lasts = "The income covers the wages."
    elif not left:
        lasts = "The purse cannot meet the next payday."
    elif purse.runs_short is None:
        lasts = f"The purse lasts {counted(left, 'payday')}."
    else:
        short = write(purse.runs_short, domain.today)
        lasts = f"The purse meets {counted(left, 'more payday')}, and runs short on {short}."
    payday = write(domain.payday, domain.today)
    return f"Payday is {payday}. {lasts}" if payday else lasts


def _army(army: OwnArmy, domain: VisibleDomain) -> ArmyCard:
    status = f" ({army.commander_status})" if army.commander_status not in ("", "free") else ""
    wounded = [
        listed(troops(each.heads, each.type) for each in batch) + _back(due, domain)
        for due, batch in groupby(army.wounded, attrgetter("due"))
    ]
    return ArmyCard(
        army.name,
        army.description,
        army.commander + status,
        *(_where(army.where, domain) if army.where else ("", "")),
        sum(unit.heads for unit in army.units),
        f"{number(army.wages)} {domain.coin} a {domain.period}" if army.wages else "",
        [(labelled(u.name, troops(u.heads, u.type)), u.cells) for u in army.units],
        wounded,
        army.cells,
    )


def _back(due: int | None, domain: VisibleDomain) -> str:
    if due is None or domain.today is None:
        return ""
    if due <= domain.today:
        return ", back any day"
    return f", back on {domain.calendar.write(due, domain.today)}"


def _where(where: Whereabouts, domain: VisibleDomain) -> tuple[str, str]:
    place, goal, left = within(where.place), within(where.destination), where.days_left
    if not goal:
        return f"At {place}" if place else "Ask the referee where it is", ""
    if where.arrives is None:
        return f"Halted, {counted(left, 'day')} from {goal}", ""
    march = f"Marching from {place} to {goal}" if place else f"Marching to {goal}"
    if not left:
        return f"{march}, due any day", ""
    then = f", and then on to {listed(map(within, where.onward))}" if where.onward else ""
    day = domain.calendar.write(where.arrives, domain.today)
    return f"{march}, arriving on {day}{then}", f"in {counted(left, 'day')}"


def _captives(captives: Sequence[Captive], relation: str) -> list[str]:
    return [
        (name if heads is None else troops(heads, name))
        + (f", {relation} {within(domain)}" if domain else "")
        for name, heads, domain in captives
    ]


def history(seen: VisibleHistory) -> History:
    return History(
        seen.name,
        seen.colour,
        strength_chart(seen.strength, seen.colour, seen.calendar, seen.today),
        [
            Change(
                each.session,
                seen.calendar.write(each.day, seen.today),
                changes.heading(each),
                changes.lines(each, seen.calendar, seen.coin),
                each.battle,
            )
            for each in seen.changes
        ],
    )
