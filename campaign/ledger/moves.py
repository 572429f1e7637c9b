"""Moves: an army sets out, halts, turns or arrives."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, Q, Subquery

from campaign.display.words import counted, listed, within
from campaign.ledger.effects import Effect, Key, Needs, on_the_rosters, replaces, today
from campaign.ledger.past import army_name
from campaign.ledger.records import Line, Subject, held_by, its_own, kept_to
from campaign.models import Army, Move, Place, Posting, Unit
from campaign.position import Position

NAMES: tuple[str, ...] = ("army__name", "place__name", "destination__name", "was_place__name")


def stamp(records: Sequence[Move]) -> None:
    domains = dict(
        Army.objects.filter(pk__in=[m.army_id for m in records]).values_list("pk", "domain")
    )
    for move in records:
        move.domain_id = domains[move.army_id]


def apply(posting: Posting, records: Sequence[Move]) -> None:
    armies = [move.army_id for move in records]
    standing = positions(armies)
    for move in records:
        if standing[move.army_id] != move.was:
            raise ValidationError(f"{move.army} has moved since.")
        standing[move.army_id] = move.position
    # Copied within the database: bulk_update spends longer on its SQL than all else together.
    its_move = posting.moves.filter(army=OuterRef("pk")).order_by("-pk")
    Army.objects.filter(pk__in=armies).update(
        **{name: Subquery(its_move.values(name)[:1]) for name in Position._fields}
    )


def positions(armies: Sequence[int]) -> dict[int, Position]:
    rows = Army.objects.filter(pk__in=armies).values_list("pk", *Position._fields)
    return {pk: Position(*at) for pk, *at in rows}


def effects(record: Move) -> Iterator[Effect]:
    yield from replaces(Key(Army, record.army_id, "position"), record.was, record.position)
    yield from on_the_rosters(Army, record.army_id)
    yield from on_the_rosters(Place, record.destination_id or record.place_id)
    yield from on_the_rosters(Place, *(leg.place for leg in record.course.onward))
    if record.place_id and record.siege is not None:  # against whoever held it then
        yield Needs(Key(Place, record.place_id, "domain_id"))
        yield Needs(Key(Army, record.army_id, "domain_id"))  # and for whoever it served
    # Setting out, halting, turning, arriving and besieging all count from the day.
    if (
        record.destination_id
        or record.was_destination_id
        or record.day is not None
        or record.siege is not None
    ):
        yield Needs(today(record.posting))


def setting(key: Key, was: Position, now: Position) -> Move:
    return Move.between(key.pk, was, now)


def about(subject: Subject) -> Q | None:
    return None if isinstance(subject, Unit) else its_own(subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    moves = kept_to(Move, about(subject) if subject else Q())
    by_pk = {posting.pk: posting for posting in postings}
    names = army_name(), *NAMES[1:], "was_destination__name"
    rows = held_by(moves, postings, *names, "day", "was_siege", *Position._fields)
    later = {leg.place for row in rows for leg in Position(*row[8:]).course.onward}
    stops = dict(Place.objects.filter(pk__in=later).values_list("pk", "name"))
    for row in rows:
        pk, army, *places, day, was_siege = row[:8]
        now, posting = Position(*row[8:]), by_pk[pk]
        at, goal, was_at, was_goal = (within(name or "") for name in places)
        if now.siege is not None:
            text = f"laid siege to {at}"
        elif was_siege is not None and not goal and at == was_at:
            text = f"ended its siege of {at}"
        elif not goal:
            text = _standing(posting, day, at, was_at, was_goal)
        elif day is not None and posting.kind != "reversal":
            text = f"{_standing(posting, day, at, was_at, was_goal)}, and went on to {goal}"
        else:
            text = _marching(posting, now, at, goal, was_at, was_goal)
            if onward := [within(stops[leg.place]) for leg in now.course.onward]:
                text += f", then to {listed(onward)}"
        yield Line(pk, f"{army} {text}", armies=(army,))


def _standing(posting: Posting, day: int | None, at: str, was_at: str, was_goal: str) -> str:
    origin = f" from {was_at}" if was_at and was_at != at else ""
    if at and at == was_goal and posting.kind != "reversal":
        on = "" if day is None else f" on {posting.campaign.calendar.write(day, posting.day)}"
        return f"reached {at}{on}{origin and ',' + origin}"
    here = at or "nowhere in particular"
    if was_goal:
        return f"stood at {here}, no longer marching{origin} to {was_goal}"
    return f"moved{origin} to {here}" if was_at else f"stood at {here}"


def _marching(
    posting: Posting, now: Position, at: str, goal: str, was_at: str, was_goal: str
) -> str:
    origin = f" from {at}" if at and at != goal else ""
    if now.since is None:
        return f"halted on the way{origin} to {goal}"
    if posting.kind == "time":
        due = posting.campaign.calendar.write(now.arrives, posting.day)
        return f"will now reach {goal} on {due}{origin and ',' + origin}"
    if posting.kind == "reversal":
        return f"is on its way{origin} to {goal} again"
    if was_goal == goal:
        text = f"went on{origin} to {goal}"
    elif was_goal and goal == was_at:
        text = f"turned back from the road to {was_goal}, to {goal}"
    elif was_goal and was_goal == at:
        text = f"left the way back to {at}, for {goal}"
    else:
        text = f"marched{origin} to {goal}" + (f", not {was_goal}" if was_goal else "")
    return f"{text} ({counted(now.length - now.covered, 'day')})"
