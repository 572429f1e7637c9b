"""Two domains' armies meet. Nothing is posted: the referee may stop time there, and fight."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from campaign.display.words import listed, within
from campaign.models import Army, Campaign, Place
from campaign.models.ledger import LedgerRecord
from campaign.places.finding import PlaceFinder
from campaign.places.sides import Allies, with_nobody
from campaign.position import Point, Position, Stop, at
from campaign.time.kinds import arrivals
from campaign.time.line import MAX_SPAN, Due

NAME, BOX, ON_PAYDAY = "meeting", "", False


class Marcher(NamedTuple):
    pk: int
    domain: int
    name: str
    position: Position
    stops: list[Stop]


class Meeting(NamedTuple):
    day: int
    places: tuple[int, ...]  # one, or the ends of a road
    armies: Sequence[Marcher]


def due(campaign: Campaign, end: int) -> list[Due]:
    return given(campaign, {})


def given(campaign: Campaign, days: Mapping[tuple[int, int], int | None]) -> list[Due]:
    """If these legs, each by its army and its number, ended on these days, or not at all."""
    today = campaign.today
    placed = Army.objects.filter(campaign=campaign, archived=False).order_by("pk")
    rows = placed.exclude(place=None, destination=None)
    armies = []
    for pk, domain, name, *columns in rows.values_list("pk", "domain", "name", *Position._fields):
        position, stops = Position(*columns), list[Stop]()
        delay = 0
        for leg, stop in enumerate(position.stops(today)):
            if (day := days.get((pk, leg), stop.day + delay)) is None:
                break
            delay = day - stop.day
            stops.append(Stop(stop.place, day))
        armies.append(Marcher(pk, domain, name, position, stops))
    if not (meetings := [*_at_places(armies), *_on_roads(armies, today)]):
        return []
    if empty := with_nobody({army.pk for each in meetings for army in each.armies}):
        armies = [army for army in armies if army.pk not in empty]
        meetings = [*_at_places(armies), *_on_roads(armies, today)]
    places = Place.objects.filter(pk__in={pk for each in meetings for pk in each.places})
    names, allies = dict(places.values_list("pk", "name")), Allies(campaign.pk)
    return [_line(meeting, names, allies) for meeting in meetings]


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line


def records(lines: Sequence[Due], end: int) -> Iterable[LedgerRecord]:
    return ()


def forestalls(meeting: Due, line: Due) -> bool:
    """Those who are stopped on the road have yet to arrive, even on their last day."""
    arriving = line.kind == arrivals.NAME and line.day == meeting.day
    return arriving and not meeting.subject and line.subject in meeting.armies


def battle_address(campaign: Campaign, line: Due) -> str:
    """Of its set-up. At a place, the set-up itself finds who is there."""
    query = (
        {"place": PlaceFinder(campaign).names[line.subject]}
        if line.subject
        else dict(zip(("a-armies", "b-armies"), map(str, line.armies), strict=True))
    )
    return f"{reverse('set_up', args=[campaign.pk])}?{urlencode(query)}"


def _line(meeting: Meeting, names: Mapping[int, str], allies: Allies) -> Due:
    day, places, armies = meeting
    who = listed([armies[0].name, *(within(army.name) for army in armies[1:])])
    where = " and ".join(within(names[pk]) for pk in places)
    friendly = not allies.any_hostile(army.domain for army in armies)
    text = f"{who} meet {'between' if places[1:] else 'at'} {where}{', as allies' * friendly}"
    pks = tuple(army.pk for army in armies)
    return Due(day, NAME, 0 if places[1:] else places[0], text, armies=pks, friendly=friendly)


def _at_places(everyone: Sequence[Marcher]) -> Iterator[Meeting]:
    """An army arrives where another domain's stands, or passes through on the same day."""
    there: dict[int, list[tuple[Marcher, int | None, bool]]] = defaultdict(list)
    for army in everyone:
        position = army.position
        if position.since is None and (place := position.stands_at(0)):
            there[place].append((army, None, True))
        for leg, (place, day) in enumerate(army.stops):
            there[place].append((army, day, leg == len(position.course.onward)))
    for place, visits in there.items():
        for day in {came for _, came, _ in visits if came is not None}:
            present = [
                army
                for army, came, stays in visits
                if came == day or (stays and (came is None or came < day))
            ]
            if len({army.domain for army in present}) > 1:
                yield Meeting(day, (place,), present)


class Stretch(NamedTuple):
    """An army's days on one road, with how near it is to the road's first place."""

    army: Marcher
    ends: tuple[int, ...]  # in the order that it goes
    first: int
    last: int
    start: Fraction
    finish: Fraction

    def along(self, day: int) -> Fraction:
        share = Fraction(day - self.first, self.last - self.first)
        return self.start + (self.finish - self.start) * share


def _stretches(army: Marcher, today: int) -> Iterator[Stretch]:
    """One that goes across country is on no road."""
    position = army.position
    point, since = position.point(today), today
    if position.destination_id and position.since is None and len(point) == 2:
        ends, share = tuple(pk for pk, _ in point), point[0][1]
        yield Stretch(army, ends, today, today + MAX_SPAN, share, share)
    for place, day in army.stops:
        if len(others := {pk for pk, _ in point} - {place}) == 1:
            ends = (*others, place)
            shares = (_nearness(each, min(ends)) for each in (point, at(place)))
            yield Stretch(army, ends, since, day, *shares)
        point, since = at(place), day


def _nearness(point: Point, place: int) -> Fraction:
    return dict(point).get(place, Fraction(0))


def _on_roads(everyone: Sequence[Marcher], today: int) -> Iterator[Meeting]:
    """Two domains' armies pass, overtake or come level on the same road."""
    roads: dict[frozenset[int], list[Stretch]] = defaultdict(list)
    for army in (army for army in everyone if army.position.destination_id):
        for stretch in _stretches(army, today):
            roads[frozenset(stretch.ends)].append(stretch)
    for stretches in roads.values():
        for first, second in combinations(stretches, 2):
            both = first.army, second.army
            if both[0].domain != both[1].domain and (day := _crossing(first, second)) is not None:
                yield Meeting(day, first.ends, both)


def _crossing(first: Stretch, second: Stretch) -> int | None:
    def gap(day: int) -> Fraction:
        return first.along(day) - second.along(day)

    since = max(first.first, second.first)
    days, before = range(since + 1, min(first.last, second.last) + 1), gap(since)
    index = bisect_left(days, True, key=lambda day: before * gap(day) <= 0)
    if not before or index == len(days):
        return None
    # Level at the road's end, they meet at the place instead.
    level = {first.along(days[index]), second.along(days[index])}
    return None if level in ({0}, {1}) else days[index]
