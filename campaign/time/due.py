"""What falls due in a span of days: a pure function, which the preview and the posting share."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Literal, NamedTuple

from campaign.ledger.wounded import Batch
from campaign.position import Position
from campaign.roster.purses import Purse

Kind = Literal["arrival", "recovery", "income", "wages", "reminder", "meeting"]
_ORDER: tuple[Kind, ...] = ("arrival", "recovery", "income", "wages", "reminder", "meeting")


class Marcher(NamedTuple):
    pk: int
    domain: int
    position: Position


class Situation(NamedTuple):
    today: int
    armies: Sequence[Marcher]
    wounded: Mapping[int, Sequence[Batch]]
    purses: Mapping[int, Purse]
    paydays: Sequence[int]
    reminders: Mapping[int, int]  # each one's day


class Due(NamedTuple):
    day: int
    kind: Kind
    subject: int  # the army, unit, domain or reminder; or a meeting's place, if it is at one
    amount: int | Fraction = 0
    armies: tuple[int, ...] = ()  # that meet
    hidden: bool = False  # a sum that would betray a secret, so it is paid only if asked for

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.subject}-{self.day}" + "-hidden" * self.hidden


def falls_due(now: Situation, end: int) -> list[Due]:
    """Up to and on the day `end`. What was put off comes up again on the first day."""
    tomorrow = now.today + 1
    recoveries: dict[tuple[int, int], int] = defaultdict(int)
    for unit, batches in now.wounded.items():
        for day, heads in batches:
            if day is not None:
                recoveries[max(day, tomorrow), unit] += heads
    lines = [Due(day, "recovery", unit, heads) for (day, unit), heads in recoveries.items()]
    lines += [Due(max(day, tomorrow), "reminder", pk) for pk, day in now.reminders.items()]
    lines += [
        Due(day, "arrival", army.pk)
        for army in now.armies
        if (day := _arrives(army, now.today)) is not None
    ]
    for day in now.paydays:
        lines += [line for pk, purse in now.purses.items() for line in _sums(day, pk, purse)]
    lines += [*_at_places(now), *_on_roads(now)]
    within = (line for line in lines if line.day <= end)
    return sorted(
        within, key=lambda line: (line.day, _ORDER.index(line.kind), line.subject, line.armies)
    )


def _sums(day: int, domain: int, purse: Purse) -> list[Due]:
    lines = (
        Due(day, "wages", domain, purse.wages),
        Due(day, "wages", domain, purse.hidden_wages, hidden=True),
        Due(day, "income", domain, purse.income),
        Due(day, "income", domain, purse.hidden_income, hidden=True),
    )
    return [line for line in lines if line.amount]


def _arrives(army: Marcher, today: int) -> int | None:
    day = army.position.arrives
    return None if day is None else max(day, today + 1)


def _at_places(now: Situation) -> Iterator[Due]:
    """An army arrives where another domain's stands."""
    there: dict[int, list[tuple[int, Marcher]]] = defaultdict(list)
    for army in now.armies:
        place, destination = army.position[:2]
        if place and not destination:
            there[place].append((now.today, army))
        elif destination and (day := _arrives(army, now.today)) is not None:
            there[destination].append((day, army))
    for place, armies in there.items():
        for day in {day for day, _ in armies} - {now.today}:
            present = [army for since, army in armies if since <= day]
            if len({army.domain for army in present}) > 1:
                yield Due(day, "meeting", place, armies=tuple(army.pk for army in present))


def _on_roads(now: Situation) -> Iterator[Due]:
    """Two domains' armies pass, overtake or come level on the same road."""
    roads: dict[frozenset[int], list[Marcher]] = defaultdict(list)
    for army in now.armies:
        place, destination = army.position[:2]
        if place and destination:
            roads[frozenset((place, destination))].append(army)
    for armies in roads.values():
        for first, second in combinations(armies, 2):
            if (
                first.domain != second.domain
                and (day := _crossing(first, second, now.today)) is not None
            ):
                yield Due(day, "meeting", 0, armies=(first.pk, second.pk))


def _crossing(first: Marcher, second: Marcher, today: int) -> int | None:
    def along(army: Marcher, day: int) -> Fraction:
        share = Fraction(army.position.progress(day), army.position.length)
        return share if army.position.place_id == first.position.place_id else 1 - share

    gap = along(first, today) - along(second, today)
    ends = [day for army in (first, second) if (day := _arrives(army, today)) is not None]
    if not gap or not ends:
        return None
    days = range(today + 1, min(ends) + 1)
    index = bisect_left(
        days, True, key=lambda day: gap * (along(first, day) - along(second, day)) <= 0
    )
    if index == len(days):
        return None
    # Level at the road's end, they meet at the place instead.
    level = {along(first, days[index]), along(second, days[index])}
    return None if level in ({0}, {1}) else days[index]
