"""Moves: an army sets out, halts, turns or arrives."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, QuerySet, Subquery

from campaign.display.words import counted, within
from campaign.ledger.effects import Effect, Key, Needs, on_the_rosters, replaces, today
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Army, Domain, Move, Place, Posting
from campaign.position import Position

NAMES: tuple[str, ...] = ("army__name", "place__name", "destination__name")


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
    # Copied within the database: bulk_update spends longer on its SQL than all else together.
    its_move = posting.moves.filter(army=OuterRef("pk"))
    Army.objects.filter(pk__in=armies).update(
        **{name: Subquery(its_move.values(name)) for name in Position._fields}
    )


def positions(armies: Sequence[int]) -> dict[int, Position]:
    rows = Army.objects.filter(pk__in=armies).values_list("pk", *Position._fields)
    return {pk: Position(*at) for pk, *at in rows}


def effects(record: Move) -> Iterator[Effect]:
    yield from replaces(Key(Army, record.army_id, "position"), record.was, record.position)
    yield from on_the_rosters(Army, record.army_id)
    yield from on_the_rosters(Place, record.destination_id or record.place_id)
    # Setting out, halting and turning all count from the day.
    if record.destination_id or record.was_destination_id:
        yield Needs(today(record.posting))


def setting(key: Key, was: Position, now: Position) -> Move:
    return Move.between(key.pk, was, now)


def about(subject: Subject) -> QuerySet[Move] | None:
    if isinstance(subject, Army):
        return Move.objects.filter(army=subject)
    return Move.objects.filter(domain=subject) if isinstance(subject, Domain) else None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    moves = about(subject) if subject else Move.objects.all()
    rows = held_by(
        moves, postings, *NAMES, "was_place", "was_destination", "day", *Position._fields
    )
    by_pk = {posting.pk: posting for posting in postings}
    for pk, army, place, destination, was_place, was_destination, day, *columns in rows:
        now, posting = Position(*columns), by_pk[pk]
        undone = posting.kind == "reversal"
        if not destination:
            arrived = was_destination == now.place_id and not undone
            text = (
                f"{'reached' if arrived else 'stood at'} {within(place)}"
                if place
                else "stood nowhere in particular"
            )
            if arrived and day is not None:
                text += f" on {posting.campaign.calendar.write(day, posting.day)}"
        elif now.since is None:
            text = f"halted on the way to {within(destination)}"
        elif posting.kind == "time":
            due = posting.campaign.calendar.write(now.arrives, posting.day)
            text = f"will now reach {within(destination)} on {due}"
        else:
            back = was_destination and now.destination_id == was_place
            verb = "went on" if undone else "turned back" if back else "marched"
            origin = (
                f" from {within(place)}" if place and verb == "marched" and not now.covered else ""
            )
            left = counted(now.length - now.covered, "day")
            text = f"{verb}{origin} to {within(destination)} ({left})"
        yield Line(pk, f"{army} {text}", army=army)
