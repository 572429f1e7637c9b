"""Armies set out, halt and turn. The referee gives the days."""

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.display.calendar import FIRST_DAY
from campaign.models import Army, Campaign, Move, Place, Posting, Road
from campaign.places.finding import saved_place
from campaign.position import Position

MAX_MARCH = 10_000  # days


def today(campaign: Campaign) -> int:
    """Under the campaign's lock. One that has kept no time so far begins on its first day."""
    Campaign.objects.filter(pk=campaign.pk, day=None).update(day=FIRST_DAY)
    campaign.refresh_from_db(fields=["day"])
    return campaign.today


def known_days(place: int | None) -> dict[int, int]:
    """From here to each place that has been marched to."""
    if place is None:
        return {}
    roads = Road.objects.filter(first=place) | Road.objects.filter(second=place)
    return {
        b if a == place else a: days for a, b, days in roads.values_list("first", "second", "days")
    }


def march_to(
    army: Army, destination: Place, days: int, origin: Place | None = None, day: int | None = None
) -> Move:
    """The record of it, for a posting under the campaign's lock. In 0 days, it is simply there."""
    was, goal = army.position, saved_place(destination).pk
    start = Position(origin.pk) if origin else was
    has_left = start.destination_id and start.progress(today(army.campaign) if day is None else day)
    if not days or (goal == start.place_id and not has_left):
        return Move.between(army.pk, was, Position(goal))
    day = today(army.campaign) if day is None else day
    gone = start.progress(day)
    if not gone and start.place_id and start.place_id != goal:
        first, second = sorted((start.place_id, goal))
        Road.objects.update_or_create(
            {"days": days}, campaign=army.campaign, first_id=first, second_id=second
        )
    if goal == start.place_id:
        left = start.length - gone
        return Move.between(
            army.pk, was, Position(start.destination_id, goal, left + days, left, day)
        )
    return Move.between(army.pk, was, Position(start.place_id, goal, gone + days, gone, day))


def march(army: Army, destination: Place, days: int, reason: str = "") -> Posting:
    with ledger.locked(army.campaign):
        return _post(army, march_to(_fresh(army), destination, days), reason)


def halt(army: Army, reason: str = "") -> Posting:
    with ledger.locked(army.campaign):
        was = _marching(army)
        now = was._replace(covered=was.progress(today(army.campaign)), since=None)
        return _post(
            army, Move.between(army.pk, was, now if now.covered else Position(was.place_id)), reason
        )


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
        return _post(army, march_to(army, army.place, was.progress(today(army.campaign))), reason)


def _fresh(army: Army) -> Army:
    army.refresh_from_db(fields=["archived", "place", "destination", "length", "covered", "since"])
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
