"""An army reaches the end of a leg of its march."""

from collections.abc import Iterable, Iterator, Sequence

from django.core.exceptions import ValidationError

from campaign.display.words import within
from campaign.groups import grouped
from campaign.ledger.moves import positions
from campaign.models import Army, Campaign, Move, Place
from campaign.places.marches import MAX_MARCH
from campaign.position import Leg, Position
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "arrival", "day", False


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    armies = Army.objects.filter(campaign=campaign, archived=False).exclude(destination=None)
    rows = list(armies.values_list("pk", "name", "destination__name", *Position._fields))
    later = {leg.place for row in rows for leg in Position(*row[3:]).course.onward}
    names = dict(Place.objects.filter(pk__in=later).values_list("pk", "name"))
    for pk, name, goal, *at in rows:
        stops = list(Position(*at).stops(campaign.today))
        for leg, (place, day) in enumerate(stops):
            text = f"{name} will reach {within(names[place] if leg else goal)}"
            yield Due(day, NAME, pk, text + ", and go on" * bool(stops[leg + 1 :]), leg=leg)


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    day = campaign.calendar.read(typed, campaign.today, "ahead")
    if not campaign.today < day <= campaign.today + MAX_MARCH:
        raise ValidationError("Give a day that is still to come.")
    return line._replace(day=day)


def in_turn(lines: Iterable[Due], kept: dict[str, Due]) -> dict[str, Due]:
    """The kept lines, with each leg waiting for the one before. `lines` are as they fell due."""
    kept = dict(kept)
    for legs in grouped((n for n in lines if n.kind == NAME), lambda line: line.subject).values():
        delay, last = 0, None
        for n, line in enumerate(legs):
            if line.key not in kept:
                for later in legs[n:]:
                    kept.pop(later.key, None)
                break
            day = line.day + delay if kept[line.key].day == line.day else kept[line.key].day
            last = day if last is None else max(day, last + 1)
            delay, kept[line.key] = last - line.day, line._replace(day=last)
    return kept


def records(lines: Sequence[Due], end: int) -> Iterator[Move]:
    armies = positions([line.subject for line in lines])
    today = Army.objects.values_list("campaign__day", flat=True).get(pk=lines[0].subject) or 0
    for pk, legs in grouped(sorted(lines, key=lambda n: n.leg), lambda n: n.subject).items():
        now = armies[pk]
        for leg, line in enumerate(legs):
            was = now
            if line.leg == leg and line.day <= end:
                now = was.arrived(line.day)
                yield Move.between(pk, was, now, line.day)
                continue
            if line.leg == leg and line.point:
                yield Move.between(pk, was, was.held_at(line.point, end))
            elif line.leg == leg and line.day != was.arrives:
                yield Move.between(pk, was, _arriving_on(line.day, was, max(today, was.since or 0)))
            break


def _arriving_on(day: int, was: Position, since: int) -> Position:
    """From where it was, at another pace."""
    if was.progress(since) == was.length:  # overdue, and so as good as there
        return was._replace(length=was.length + day - (was.arrives or 0))
    return was.ordered([Leg(was.destination_id or 0, day - since), *was.course.onward], since)
