"""Two domains' armies meet. Nothing is posted: the referee may stop time there, and fight."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from math import ceil
from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from campaign.display.words import listed, within
from campaign.models import Army, Campaign, Place
from campaign.models.ledger import LedgerRecord
from campaign.places.finding import PlaceFinder
from campaign.places.sides import Allies, days_with_heads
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
    point: Point = ()  # on the road


def due(campaign: Campaign, end: int) -> list[Due]:
    return given(campaign, end, {})


def given(
    campaign: Campaign,
    end: int,
    days: Mapping[tuple[int, int], int | None],
    put_off: Collection[int] = (),
) -> list[Due]:
    """If these legs, each by its army and its number, ended on these days, or not at all.

    The units that are `put_off` neither join nor leave.
    """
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
    ever = [*_at_places(armies), *_on_roads(armies, today)]
    if not (meetings := [each for each in ever if each.day <= end]):
        return []
    met = {army.pk for each in meetings for army in each.armies}
    has_heads = days_with_heads(met, today, put_off)
    meetings = [
        each._replace(armies=there)
        for each in meetings
        if _of_two_domains(there := [a for a in each.armies if has_heads(a.pk, each.day)])
    ]
    places = Place.objects.filter(pk__in={pk for each in meetings for pk in each.places})
    names, allies = dict(places.values_list("pk", "name")), Allies(campaign.pk)
    return [_line(meeting, names, allies) for meeting in meetings]


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line


def records(lines: Sequence[Due], end: int) -> Iterable[LedgerRecord]:
    return ()


def held_up(meeting: Due, line: Due) -> Due:
    """Those who are stopped on the road have yet to arrive, even on their last day."""
    arriving = line.kind == arrivals.NAME and line.day == meeting.day
    if arriving and meeting.point and line.subject in meeting.armies:
        return line._replace(day=line.day + 1, point=meeting.point)
    return line


def sides_on_the_road(campaign: Campaign, line: Due) -> list[list[Army]]:
    """Each side's armies, and then those of any third party."""
    armies, allies = Army.objects.filter(pk__in=line.armies).order_by("pk"), Allies(campaign.pk)
    foes = allies.first_foes(army.domain_id for army in armies) or (None, None)
    return [[a for a in armies if allies.side_of(a.domain_id, *foes) == n] for n in range(3)]


def battle_address(campaign: Campaign, line: Due) -> str:
    """Of its set-up. At a place, the set-up itself finds who is there."""
    query: dict[str, object]
    if line.subject:
        query = {"place": PlaceFinder(campaign).names[line.subject]}
    else:
        first, second, _ = sides_on_the_road(campaign, line)
        query = {"a-armies": [a.pk for a in first], "b-armies": [a.pk for a in second]}
    return f"{reverse('set_up', args=[campaign.pk])}?{urlencode(query, doseq=True)}"


def _line(meeting: Meeting, names: Mapping[int, str], allies: Allies) -> Due:
    day, places, armies, point = meeting
    who = listed([armies[0].name, *(within(army.name) for army in armies[1:])])
    where = " and ".join(within(names[pk]) for pk in places)
    friendly = not allies.any_hostile(army.domain for army in armies)
    text = f"{who} meet {'between' if point else 'at'} {where}{', as allies' * friendly}"
    pks, place = tuple(army.pk for army in armies), 0 if point else places[0]
    return Due(day, NAME, place, text, armies=pks, friendly=friendly, point=point)


def _of_two_domains(armies: Iterable[Marcher]) -> bool:
    return len({army.domain for army in armies}) > 1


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
            if _of_two_domains(present):
                yield Meeting(day, (place,), present)


class Stretch(NamedTuple):
    """An army's days on one road, with how near it is to the road's first place."""

    army: Marcher
    ends: tuple[int, ...]  # in the order that it goes
    first: int
    last: int
    start: Fraction
    finish: Fraction

    def along(self, day: int | Fraction) -> Fraction:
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
    """Armies pass, overtake or come level on one road. All at one time and point are a meeting."""
    roads: dict[frozenset[int], list[Stretch]] = defaultdict(list)
    for army in (army for army in everyone if army.position.destination_id):
        for stretch in _stretches(army, today):
            roads[frozenset(stretch.ends)].append(stretch)
    for road, stretches in roads.items():
        met: dict[tuple[Fraction, Fraction], dict[int, Stretch]] = defaultdict(dict)
        for first, second in combinations(stretches, 2):
            if first.army.domain == second.army.domain:
                continue
            if (when := _crossing(first, second)) is not None:
                met[when, first.along(when)] |= {first.army.pk: first, second.army.pk: second}
        for (when, near), by_army in met.items():
            there = [by_army[pk] for pk in sorted(by_army)]
            point = (min(road), near), (max(road), 1 - near)
            yield Meeting(ceil(when), there[0].ends, [each.army for each in there], point)


def _crossing(first: Stretch, second: Stretch) -> Fraction | None:
    """The moment at which they come level, which may be part of the way through a day."""
    since, until = max(first.first, second.first), min(first.last, second.last)
    before, after = (first.along(day) - second.along(day) for day in (since, until))
    if until <= since or not before or before * after > 0:
        return None
    when = since + (until - since) * before / (before - after)
    # Level at the road's end, they meet at the place instead.
    return None if first.along(when) in (0, 1) else when
