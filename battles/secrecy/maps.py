"""The map as players may know it: no hidden place, and nobody's position but their own."""

from collections.abc import Sequence

from django.db.models import Q, Sum

from campaign.display.maps import Force, Ground, Map, Pin, lay_out
from campaign.models import Army, Campaign, Domain, Picture, Place
from campaign.places.map import PLAYERS_ROLE, ROLE
from campaign.places.positions import in_words
from campaign.position import Position

OPEN_PLACE = Q(hidden=False) & (Q(domain=None) | Q(domain__hidden=False))
# Every players' page asks, to know whether it has a Map tab.
_SHARED = """
    SELECT id, campaign_id, role, shared, key, media_type, width, height FROM campaign_picture
    WHERE campaign_id = %s AND role IN (%s, %s) AND shared
"""


def shared_ground(campaign: Campaign) -> Picture | None:
    shared = Picture.objects.raw(_SHARED, [campaign.pk, ROLE, PLAYERS_ROLE])
    return max(shared, key=lambda picture: picture.role == PLAYERS_ROLE, default=None)


def ground_to_come(campaign: Campaign) -> Picture | None:
    """For a referee's preview: the one that players have, or else the one that they would."""
    pictures = campaign.pictures.filter(role__in=(ROLE, PLAYERS_ROLE))
    return max(pictures, key=lambda each: (each.shared, each.role == PLAYERS_ROLE), default=None)


def redact_map(
    campaign: Campaign, ground: Ground, domain: Domain | None, sightings: Sequence[Force] = ()
) -> Map:
    """Only their own places are coloured, since a place can change hands unknown to them."""
    places = Place.objects.filter(OPEN_PLACE, campaign=campaign, archived=False).exclude(x=None)
    rows = places.order_by("name__natural", "pk").values_list("pk", "name", "x", "y", "domain")
    pins = {
        pk: Pin(name, x or 0, y or 0, domain.colour, domain.name)
        if domain and holder == domain.pk
        else Pin(name, x or 0, y or 0)
        for pk, name, x, y, holder in rows
    }
    own = _own_forces(campaign, domain, pins) if domain else []
    return lay_out(ground, list(pins.values()), [*own, *sightings])


def _own_forces(campaign: Campaign, domain: Domain, pins: dict[int, Pin]) -> list[Force]:
    armies = Army.objects.filter(domain=domain, archived=False, hidden=False, place__in=pins)
    seen = Sum("units__entries__heads", filter=Q(units__hidden=False), default=0)
    forces = []
    rows = armies.annotate(heads=seen).order_by("name__natural", "pk")
    for name, heads, *rest in rows.values_list("name", "heads", *Position._fields):
        position = Position(*rest)
        at, to = pins[position.place_id or 0], pins.get(position.destination_id or 0)
        if to or not position.destination_id:
            where = in_words(position, at.name, to.name if to else None, campaign.day)
            progress = position.progress(campaign.day or 0) / (position.length or 1)
            words = f"{heads:,} fit. {where}"
            forces.append(
                Force(name, domain.colour, heads, words, at, to, progress, position.since is None)
            )
    return forces
