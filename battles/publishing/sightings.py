"""Telling players of a sighting or a rumour, and taking it back."""

from collections.abc import Iterable

from battles.models import Sighting
from battles.visible.estimates import estimate
from campaign import ledger
from campaign.display.words import folded, within
from campaign.hiding import TABLE, knows
from campaign.ledger import strength
from campaign.ledger.strength import UnitCount
from campaign.models import Army, Message, Place
from campaign.places import marches
from campaign.places.finding import saved_place
from rules.values import MAX_HEADS


def tell(
    sighting: Sighting, place: Place | None, days: int | None = None, sent: int | None = None
) -> None:
    """It reaches them `days` after it is `sent`, or after today. With none, that stays as it is."""
    campaign = sighting.campaign
    with ledger.locked(campaign):
        sighting.place = saved_place(place) if place else None
        today = marches.today(campaign) if days else campaign.today
        if days and sighting.day is None:
            sighting.day = today  # or it would have no age to show
        sent = today if sent is None else sent
        if not sighting.message and (days or (campaign.takes_orders and not sighting.pk)):
            sighting.message = Message(
                campaign=campaign, kind="news", state="sent", day=sent, arrives=sent
            )
        if news := sighting.message:
            if news.reader_id != sighting.domain_id:
                news.reader, news.relayed = sighting.domain, ""
            if days is not None:
                news.state, news.arrives = "sent", sent + days
            news.save()
        sighting.save()


def remove(sighting: Sighting) -> None:
    with ledger.locked(sighting.campaign):
        sighting.remove()


def note_what_it_names(sighting: Sighting, army: Army | None) -> None:
    """`army` is the one that its words were suggested by. What is no longer named is forgotten."""
    words = folded(sighting.words)
    if army:
        reader = sighting.domain.key if sighting.domain else TABLE
        # To name a secret is the referee's own doing.
        if knows(reader, army.secret):
            sighting.army, sighting.owner = army, army.domain
        if army.destination and knows(reader, army.destination.hidden):
            sighting.goal = army.destination
    if sighting.army and folded(sighting.army.name) not in words:
        sighting.army = sighting.owner = None
    if sighting.goal and folded(sighting.goal.name) not in words:
        sighting.goal = None


def suggested_sighting(army: Army) -> dict[str, object]:
    """What scouts might say of it now, to start a sighting from. Nothing hidden is named."""
    point = army.position.point(army.campaign.today)
    nearest = max(point, key=lambda each: (each[1], each[0] == army.destination_id), default=None)
    place = Place.objects.get(pk=nearest[0]) if nearest else None
    seen = as_seen(army, TABLE, place, army.destination, strength.unit_counts(army=army))
    return {"words": seen.words, "place": seen.place_id, "size": seen.size}


def as_seen(
    army: Army, reader: str, place: Place | None, goal: Place | None, units: Iterable[UnitCount]
) -> Sighting:
    """Unsaved, and without whatever is hidden from this reader."""
    place, goal = (each if each and knows(reader, each.hidden) else None for each in (place, goal))
    heads = sum(unit.heads for unit in units if knows(reader, unit.fields["hidden"]))
    seen = Sighting(words="An army", place=place, goal=goal)
    if knows(reader, army.secret):
        seen.words, seen.army, seen.owner = army.name, army, army.domain
    if goal:
        seen.words += f", on the road to {within(goal.name)}"
    seen.size = min(estimate(heads, close=True), MAX_HEADS) if heads else None
    return seen
