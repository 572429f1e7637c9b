"""Two domains' armies meet. Nothing is posted: the referee may stop time there, and fight."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from campaign.display.words import listed, within
from campaign.models import Army, Campaign
from campaign.models.ledger import LedgerRecord
from campaign.places.finding import PlaceFinder
from campaign.position import Position
from campaign.time.kinds import arrivals
from campaign.time.kinds.arrivals import arrives
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "meeting", "", False


class Marcher(NamedTuple):
    pk: int
    domain: int
    name: str
    place: str
    destination: str
    position: Position


def due(campaign: Campaign, end: int) -> list[Due]:
    placed = Army.objects.filter(campaign=campaign, archived=False).order_by("pk")
    rows = placed.exclude(place=None, destination=None).values_list(
        "pk", "domain", "name", "place__name", "destination__name", *Position._fields
    )
    armies = [Marcher._make((*row[:5], Position(*row[5:]))) for row in rows]
    return [*_at_places(armies, campaign.today), *_on_roads(armies, campaign.today)]


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line


def records(lines: Sequence[Due], end: int) -> Iterable[LedgerRecord]:
    return ()


def forestalls(meeting: Due, line: Due) -> bool:
    """Those who are stopped on the road have yet to arrive, even on their last day."""
    arriving = line.kind == arrivals.NAME and line.day == meeting.day
    return arriving and not meeting.subject and line.subject in meeting.armies


def battle_address(campaign: Campaign, meeting: Due) -> str:
    """Of its set-up. At a place, the set-up itself finds who is there."""
    query = (
        {"place": PlaceFinder(campaign).names[meeting.subject]}
        if meeting.subject
        else dict(zip(("a-armies", "b-armies"), map(str, meeting.armies), strict=True))
    )
    return f"{reverse('set_up', args=[campaign.pk])}?{urlencode(query)}"


def _meeting(day: int, place: int, armies: Sequence[Marcher], where: str) -> Due:
    who = listed([armies[0].name, *(within(army.name) for army in armies[1:])])
    return Due(day, NAME, place, f"{who} meet {where}", armies=tuple(army.pk for army in armies))


def _at_places(everyone: Sequence[Marcher], today: int) -> Iterator[Due]:
    """An army arrives where another domain's stands."""
    there: dict[tuple[int, str], list[tuple[int, Marcher]]] = defaultdict(list)
    for army in everyone:
        place, destination = army.position[:2]
        if place and not destination:
            there[place, army.place].append((today, army))
        elif destination and (day := arrives(army.position, today)) is not None:
            there[destination, army.destination].append((day, army))
    for (place, name), armies in there.items():
        for day in {day for day, _ in armies} - {today}:
            present = [army for since, army in armies if since <= day]
            if len({army.domain for army in present}) > 1:
                yield _meeting(day, place, present, f"at {within(name)}")


def _on_roads(everyone: Sequence[Marcher], today: int) -> Iterator[Due]:
    """Two domains' armies pass, overtake or come level on the same road."""
    roads: dict[frozenset[int], list[Marcher]] = defaultdict(list)
    for army in everyone:
        place, destination = army.position[:2]
        if place and destination:
            roads[frozenset((place, destination))].append(army)
    for armies in roads.values():
        for first, second in combinations(armies, 2):
            if (
                first.domain != second.domain
                and (day := _crossing(first, second, today)) is not None
            ):
                where = f"between {within(first.place)} and {within(first.destination)}"
                yield _meeting(day, 0, (first, second), where)


def _crossing(first: Marcher, second: Marcher, today: int) -> int | None:
    def along(army: Marcher, day: int) -> Fraction:
        share = Fraction(army.position.progress(day), army.position.length)
        return share if army.position.place_id == first.position.place_id else 1 - share

    gap = along(first, today) - along(second, today)
    ends = [day for army in (first, second) if (day := arrives(army.position, today)) is not None]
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
