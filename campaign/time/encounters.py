"""Where armies come in sight of each other, and the sightings that the referee is offered."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from campaign.models import Army, Campaign, Place
from campaign.position import Point, at
from campaign.time.kinds import meetings
from campaign.time.line import Due

MOST_OFFERS = 60


class Encounter(NamedTuple):
    key: str
    day: int
    point: Point
    armies: Sequence[int]
    holder: int | None = None  # a domain that looks on from its walls


class Offer(NamedTuple):
    key: str
    encounter: Encounter
    label: str
    words: str
    longest: int  # that its words may be
    tell: Callable[[str, int], None]  # in these words, so many days after the encounter


# Sightings live a layer above, which adds its own.
SCOUTS: list[Callable[[Campaign, Sequence[Encounter]], Iterable[Offer]]] = []


def at_meetings(campaign: Campaign, lines: Sequence[Due]) -> list[Offer]:
    met = [line for line in lines if line.kind == meetings.NAME and not line.friendly]
    if not (campaign.takes_orders and met):
        return []
    return _offers(
        campaign, [Encounter(n.key, n.day, n.point or at(n.subject), n.armies) for n in met]
    )


def at_a_siege(place: Place) -> list[Offer]:
    campaign = place.campaign
    if not campaign.takes_orders:
        return []
    there = Army.objects.filter(place=place, archived=False).order_by("pk")
    armies = [each.pk for each in there if each.position.stands_at(campaign.today)]
    siege = Encounter("siege", campaign.today, at(place.pk), armies, place.domain_id)
    return _offers(campaign, [siege])


def _offers(campaign: Campaign, encounters: Sequence[Encounter]) -> list[Offer]:
    found = chain.from_iterable(scout(campaign, encounters) for scout in SCOUTS)
    # An army may be met twice in one day.
    return list({offer.key: offer for offer in islice(found, MOST_OFFERS)}.values())
