"""Armies set out, halt and turn. The referee gives the days."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.display.calendar import FIRST_DAY
from campaign.models import Army, Campaign, Move, Place, Posting
from campaign.places import roads
from campaign.places.finding import saved_place
from campaign.position import Leg, Position

MAX_MARCH = 10_000  # days


def today(campaign: Campaign) -> int:
    """Under the campaign's lock. One that has kept no time so far begins on its first day."""
    Campaign.objects.filter(pk=campaign.pk, day=None).update(day=FIRST_DAY)
    campaign.refresh_from_db(fields=["day"])
    return campaign.today


def march_to(
    army: Army, destination: Place, days: int, origin: Place | None = None, day: int | None = None
) -> Move:
    """The record of it, for a posting under the campaign's lock. In 0 days, it is simply there.

    It sets out from `origin`, such as a battlefield, unless it is on a road.
    """
    was, goal = army.position, saved_place(destination).pk
    if not days:
        return Move.between(army.pk, was, was if was[:2] == (goal, None) else Position(goal))
    day = today(army.campaign) if day is None else day
    start = Position(origin.pk) if origin and not on_a_road(was, day) else was
    return Move.between(army.pk, was, start.ordered([Leg(goal, days)], day))


def on_a_road(position: Position, day: int) -> bool:
    return len(position.point(day)) > 1


def march(
    army: Army,
    destination: Place,
    days: int,
    reason: str = "",
    onward: Sequence[tuple[Place, int]] = (),
) -> Posting:
    """`onward` has each later stop, with the days from the one before."""
    with ledger.locked(army.campaign):
        move = march_to(_fresh(army), destination, days)
        if onward:
            legs = [Leg(saved_place(place).pk, n) for place, n in ((destination, days), *onward)]
            move = Move.between(army.pk, move.was, move.was.ordered(legs, today(army.campaign)))
        roads.remember(army.campaign, move.position)
        return _post(army, move, reason)


def halt(army: Army, reason: str = "") -> Posting:
    with ledger.locked(army.campaign):
        was = _marching(army)
        day = today(army.campaign)
        now = was._replace(covered=was.progress(day), since=None)
        if (place := was.stands_at(day)) and not was.course.onward:
            now = Position(place)
        return _post(army, Move.between(army.pk, was, now), reason)


def march_on(army: Army, reason: str = "") -> Posting:
    with ledger.locked(army.campaign):
        was = _marching(army)
        now = was._replace(since=today(army.campaign)) if was.since is None else was
        return _post(army, Move.between(army.pk, was, now), reason)


def turn_back(army: Army, reason: str = "") -> Posting:
    with ledger.locked(army.campaign):
        was = _marching(army)
        if army.place is None:
            raise ValidationError(f"{army} set out from nowhere. Say where it goes.")
        day = today(army.campaign)
        legs = [Leg(army.place.pk, was.progress(day))]
        (goal, days), *onward = (
            _left_off(army, day) if was.destination_id == army.place.pk else legs
        )
        days = roads.Roads(army).leading_from(was, day).get(goal) or max(1, days)
        now = was.ordered([Leg(goal, days), *onward], day)
        return _post(army, Move.between(army.pk, was, now), reason)


def _left_off(army: Army, day: int) -> list[Leg]:
    """The march that it turned back from, as that now lies before it."""
    now = army.position
    orders = army.moves.filter(posting__stands=True, posting__reverses=None)
    turns = orders.filter(destination=now.place_id).exclude(was_destination=now.place_id)
    turn = turns.order_by("pk").last()
    if turn and turn.was_destination_id:
        left = turn.was.length - turn.was.progress(turn.since or day)
        first = Leg(turn.was_destination_id, left + turn.length - now.days_back(day))
        legs = [first, *turn.was.course.onward]
        gone = Place.objects.filter(pk__in=[leg.place for leg in legs], archived=True)
        if not gone.exists():
            return legs
    others = (each for each in now.start if each[0] != now.place_id)
    return [Leg(max(others, key=lambda each: each[1])[0], now.progress(day))]


def _fresh(army: Army) -> Army:
    army.refresh_from_db(fields=["archived", *Position._fields])
    if army.archived:
        raise ValidationError(f"{army} is archived. Restore it first.")
    return army


def _marching(army: Army) -> Position:
    if not _fresh(army).destination_id:
        raise ValidationError(f"{army} is not on the march.")
    return army.position


def _post(army: Army, move: Move, reason: str) -> Posting:
    if move.position == move.was:
        raise ValidationError("That would change nothing.")
    return ledger.post(army.campaign, "march", [move], reason=reason)
