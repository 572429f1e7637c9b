# Not among the models, where a named tuple sends mypy round their import cycle for ever.
"""Where an army is and where it is going. A new order replaces the legs, and never the point."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from django.db import models

# Places in order, each with how near it is: one alone, or the two ends of a road. A point that
# was reached across country has more. The shares add up to 1.
Point = tuple[tuple[int, Fraction], ...]


def at(place: int | None) -> Point:
    return ((place, Fraction(1)),) if place else ()


def towards(start: Point, place: int, share: Fraction) -> Point:
    """So far along the straight way from a point to a place."""
    shares: dict[int, Any] = Counter({pk: its * (1 - share) for pk, its in start})
    shares[place] += share
    return tuple(sorted((pk, its) for pk, its in shares.items() if its)) if start else ()


class Leg(NamedTuple):
    place: int
    days: int


class Course(NamedTuple):
    """What more there is to say than that it goes from one place to the next."""

    start: Point = ()  # of this leg, unless that is the place
    behind: int = 0  # the days from there back to the place
    onward: tuple[Leg, ...] = ()

    @classmethod
    def of(cls, start: Sequence[Any], behind: int, onward: Sequence[Any]) -> "Course":
        legs = tuple(map(Leg._make, onward))
        return cls(tuple((pk, Fraction(share)) for pk, share in start), behind, legs)

    @property
    def places(self) -> set[int]:
        return {pk for pk, _ in (*self.start, *self.onward)}

    def renumbered(self, new: Callable[[int], Any]) -> "Course":
        start = sorted((new(pk), share) for pk, share in self.start)
        return self.of(start, self.behind, [(new(pk), days) for pk, days in self.onward])


STRAIGHT = Course()


class CourseField(models.Field):
    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Course:
        return Course.of(*json.loads(value)) if value else STRAIGHT

    def get_prep_value(self, value: Course | tuple[()]) -> str:
        return json.dumps(value, default=str) if any(value) else ""


class Stop(NamedTuple):
    place: int
    day: int


class Position(NamedTuple):
    """At a place, or on its way from the last one that it stood at."""

    place_id: int | None = None
    destination_id: int | None = None  # the end of this leg
    length: int = 0  # of this leg, in days
    covered: int = 0  # of those, when it last set off or halted
    since: int | None = None  # the day that it set off, unless it is halted
    course: Course = STRAIGHT
    siege: int | None = None  # the day on which it began to besiege the place
    blockade: bool = False  # its siege stops the place's income

    @property
    def arrives(self) -> int | None:
        return None if self.since is None else self.since + self.length - self.covered

    @property
    def start(self) -> Point:
        return self.course.start or at(self.place_id)

    def progress(self, day: int) -> int:
        marched = 0 if self.since is None else max(0, day - self.since)
        return min(self.length, self.covered + marched)

    def point(self, day: int) -> Point:
        """Where it is on a day of this leg. One that set out from nowhere has no point."""
        if not self.destination_id:
            return at(self.place_id)
        return towards(self.start, self.destination_id, Fraction(self.progress(day), self.length))

    def stands_at(self, day: int) -> int | None:
        """Its place, even with orders that it has not yet begun to follow."""
        has_left = self.destination_id and (self.course.start or self.progress(day))
        return None if has_left else self.place_id

    def days_back(self, day: int) -> int:
        """To the last place that it stood at."""
        if self.destination_id == self.place_id:
            return self.length - self.progress(day)
        return self.course.behind + self.progress(day)

    def ordered(self, legs: Sequence[Leg], day: int) -> "Position":
        """Setting out on these legs from the point where it is."""
        (goal, days), *onward = legs
        point = self.point(day)
        if len(point) < 2:  # as good as at a place, or nowhere
            place = point[0][0] if point else None
            if place != goal:
                return Position(place, goal, days, 0, day, Course(onward=tuple(onward)))
            return Position(goal).ordered(onward, day) if onward else Position(goal)
        course = Course(point, self.days_back(day), tuple(onward))
        return Position(self.place_id, goal, days, 0, day, course)

    def held_at(self, point: Point, day: int) -> "Position":
        """Stopped on the last day of this leg, and so with a day still to go."""
        course = Course(point, self.course.behind + self.length, self.course.onward)
        return Position(self.place_id, self.destination_id, 1, 0, day, course)

    def arrived(self, day: int) -> "Position":
        """At the end of this leg, and setting out on any next."""
        there = Position(self.destination_id)
        return there.ordered(self.course.onward, day) if self.course.onward else there

    def stops(self, today: int) -> Iterator[Stop]:
        """Each leg's end, unless it is halted. An arrival that is overdue comes tomorrow."""
        if self.arrives is not None and self.destination_id:
            yield Stop(self.destination_id, day := max(self.arrives, today + 1))
            for place, days in self.course.onward:
                yield Stop(place, day := day + days)
