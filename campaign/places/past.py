"""Where an army was on a day, from the moves that stand. `Position.point` gives the very spot."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from campaign.groups import grouped
from campaign.models import Army, Campaign, Move
from campaign.models.ledger import ITS_TURN
from campaign.position import Position

_WIDTH = len(Position._fields)
_MOVES = (
    Move.objects.filter(posting__reverses=None)
    .order_by(ITS_TURN, "posting", "pk")
    .values_list(
        *("army", "pk", "posting__session", "posting__stands"),
        *("day", "posting__day", "posting__kind"),
        *Position._fields,
        *(f"was_{name}" for name in Position._fields),
    )
)


class Step(NamedTuple):
    """An army's position from a day on. One with no day is from before time was kept."""

    day: int | None
    position: Position
    move: int | None = None  # none for where it was before any
    session: int | None = None


def position_on(steps: Sequence[Step], day: int) -> Position:
    """At the end of that day."""
    taken = (each for each in reversed(steps) if each.day is None or each.day <= day)
    return next(taken, steps[0]).position


def tracks(campaign: Campaign, armies: Collection[int] | None = None) -> dict[int, list[Step]]:
    """The steps of these armies or of all, in order. Hidden and archived ones are among them."""
    own, moves = Army.objects.filter(campaign=campaign), _MOVES.filter(army__campaign=campaign)
    if armies is not None:
        own, moves = own.filter(pk__in=armies), moves.filter(army__in=armies)
    by_army = grouped(moves, lambda row: row[0])
    return {
        pk: _steps(by_army[pk], campaign.today) if pk in by_army else [Step(None, Position(*now))]
        for pk, *now in own.values_list("pk", *Position._fields)
    }


def _steps(moves: Sequence[tuple], today: int) -> list[Step]:
    # A later move's `was` may be the work of one that has since been taken back.
    steps = [Step(None, Position(*moves[0][-_WIDTH:]))]
    for _, pk, session, stands, arrived, posted, kind, *columns in moves:
        if not stands:
            continue
        position = Position(*columns[:_WIDTH])
        # A change of pace counts from within the time that passed, and not from its end.
        within = position.since if kind == "time" else None
        day = next((each for each in (arrived, within, posted) if each is not None), None)
        steps.append(Step(in_turn(day, steps[-1].day, today), position, pk, session))
    return steps


def in_turn(day: int | None, before: int | None, today: int) -> int | None:
    """An aftermath has its battle's day, but cannot go before what was done meanwhile."""
    days = [each for each in (day, before) if each is not None]
    return min(max(days), today) if days else None
