"""What the ledger says of the map's past. Taken-back changes are left out."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from django.db.models import QuerySet, Sum

from campaign.ledger.restating import standing_entries
from campaign.models import Amendment, Archival, Campaign, Defection, Handover, Move, Pact, Posting
from campaign.models.ledger import ITS_TURN
from campaign.position import Position


class Change(NamedTuple):
    """A value from a day and a session on. The first of a row's is what it had before any."""

    day: int | None
    session: int | None  # its id
    value: Any


Changes = dict[Any, list[Change]]  # by row, for those that ever had any


@cache
def _originals(model: Any, *columns: str) -> QuerySet:
    """Filter it by the campaign of its row: by its posting's, every posting would be read."""
    rows: QuerySet = model.objects.filter(posting__reverses=None)
    rows = rows.order_by(ITS_TURN, "posting", "pk")
    return rows.values_list("posting__stands", "posting__day", "posting__session", *columns)


def _changes(campaign: Campaign, rows: Iterator[tuple] | QuerySet) -> Changes:
    found: Changes = {}
    for stands, day, session, pk, was, now in rows:
        own = found.setdefault(pk, [Change(None, None, was)])
        if stands:
            own.append(Change(_in_turn(day, own[-1].day, campaign.today), session, now))
    return found


def _in_turn(day: int | None, before: int | None, today: int) -> int | None:
    """An aftermath has its battle's day, but cannot go before what was done meanwhile."""
    if day is None or before is None:
        return before if day is None else min(day, today)
    return min(max(day, before), today)


def positions(campaign: Campaign) -> Changes:
    names, found = Position._fields, Changes()
    rows = _originals(Move, "army", "day", "posting__kind", *names, *(f"was_{n}" for n in names))
    for stands, posted, session, pk, day, kind, *both in rows.filter(army__campaign=campaign):
        if pk not in found:  # a later move's `was` may be the work of one that was taken back
            found[pk] = [Change(None, None, Position(*both[len(names) :]))]
        if stands:
            own, now = found[pk], Position(*both[: len(names)])
            if day is None:
                # A change of pace counts from within the time that passed, and not from its end.
                day = now.since if kind == "time" and now.since is not None else posted
            own.append(Change(_in_turn(day, own[-1].day, campaign.today), session, now))
    return found


def holders(campaign: Campaign) -> Changes:
    rows = _originals(Handover, "place", "giver", "taker").filter(place__campaign=campaign)
    return _changes(campaign, rows)


def allegiances(campaign: Campaign) -> Changes:
    rows = _originals(Defection, "army", "giver", "taker").filter(army__campaign=campaign)
    return _changes(campaign, rows)


def armies_archived(campaign: Campaign) -> Changes:
    rows = _originals(Archival, "army", "archived").filter(army__campaign=campaign)
    return _changes(campaign, ((*row, not now, now) for *row, now in rows))


def places_archived(campaign: Campaign) -> Changes:
    rows = _originals(Amendment, "place", "was", "now")
    rows = rows.filter(place__campaign=campaign, field="archived")
    return _changes(campaign, ((*row, bool(was), bool(now)) for *row, was, now in rows))


def alliances(campaign: Campaign) -> Changes:
    """By the set of its two domains."""
    rows = _originals(Pact, "alliance__first", "alliance__second", "holds")
    rows = rows.filter(alliance__campaign=campaign)
    return _changes(
        campaign, ((*when, frozenset((a, b)), not now, now) for *when, a, b, now in rows)
    )


def gains(campaign: Campaign) -> Changes:
    """By army and in no order, how many more were fit. These add up, and replace nothing."""
    entries, found = standing_entries(campaign.pk), defaultdict(list)
    rows = entries.stored.filter(posting__campaign=campaign.pk, army__isnull=False)
    sums = list(rows.values_list("army", "posting__day", "posting__session").annotate(Sum("heads")))
    if entries.restated:
        postings = Posting.objects.filter(pk__in={row.posting for row in entries.restated})
        whens = {pk: when for pk, *when in postings.values_list("pk", "day", "session")}
        sums += [(row.army, *whens[row.posting], row.heads) for row in entries.restated]
    for army, day, session, heads in sums:
        found[army].append(Change(_in_turn(day, None, campaign.today), session, heads))
    return found
