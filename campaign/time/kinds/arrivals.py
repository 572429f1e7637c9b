"""An army reaches the end of its march."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError

from campaign.display.words import within
from campaign.ledger.moves import positions
from campaign.models import Army, Campaign, Move
from campaign.places.marches import MAX_MARCH
from campaign.position import Position
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "arrival", "day", False


def arrives(position: Position, today: int) -> int | None:
    return None if position.arrives is None else max(position.arrives, today + 1)


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    armies = Army.objects.filter(campaign=campaign, archived=False).exclude(destination=None)
    for pk, name, goal, *at in armies.values_list(
        "pk", "name", "destination__name", *Position._fields
    ):
        if (day := arrives(Position(*at), campaign.today)) is not None:
            yield Due(day, NAME, pk, f"{name} will reach {within(goal)}")


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    day = campaign.calendar.read(typed, campaign.today, "ahead")
    if not campaign.today < day <= campaign.today + MAX_MARCH:
        raise ValidationError("Give a day that is still to come.")
    return line._replace(day=day)


def records(lines: Sequence[Due], end: int) -> Iterator[Move]:
    armies = positions([line.subject for line in lines])
    for line in lines:
        was = armies[line.subject]
        if line.day <= end:
            yield Move.between(line.subject, was, Position(was.destination_id), line.day)
        else:  # put off to a later day
            length = was.length + line.day - (was.arrives or 0)
            yield Move.between(line.subject, was, was._replace(length=length))
