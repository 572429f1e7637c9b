"""The players' map: the places that they know, and nobody's position but their own."""

from collections.abc import Sequence

from django.db.models import Q, Sum

from battles.secrecy.sieges import known_sieges
from campaign import known
from campaign.display.maps import Ground, Map, MapForce, Pin, lay_out
from campaign.hiding import TABLE
from campaign.models import Campaign, Domain, Picture
from campaign.places.drawing import on_the_map
from campaign.places.map import PLAYERS_ROLE, ROLE
from campaign.places.positions import besieged, in_words
from campaign.position import Position


def shared_ground(campaign: Campaign) -> Picture | None:
    shared = campaign.pictures.filter(role__in=(ROLE, PLAYERS_ROLE), shared=True)
    return max(shared, key=lambda picture: picture.role == PLAYERS_ROLE, default=None)


def ground_to_come(campaign: Campaign) -> Picture | None:
    """For a referee's preview: the one that players have, or else the one that they would."""
    pictures = campaign.pictures.filter(role__in=(ROLE, PLAYERS_ROLE))
    return max(pictures, key=lambda each: (each.shared, each.role == PLAYERS_ROLE), default=None)


def redact_map(
    campaign: Campaign, ground: Ground, domain: Domain | None, sightings: Sequence[MapForce] = ()
) -> Map:
    """Only their own places are coloured, since a place can change hands unknown to them."""
    places = known.places(domain.key if domain else TABLE)
    places = places.filter(campaign=campaign, archived=False).exclude(x=None)
    rows = places.order_by("name__natural", "pk").values_list("pk", "name", "x", "y", "domain")
    pins = {
        pk: Pin(name, x or 0, y or 0, domain.colour, domain.name)
        if domain and holder == domain.pk
        else Pin(name, x or 0, y or 0)
        for pk, name, x, y, holder in rows
    }
    for siege in known_sieges(domain).values() if domain else ():
        if siege.place in pins:
            pins[siege.place] = pins[siege.place]._replace(note=besieged(siege.since, campaign.day))
    own = _own_forces(campaign, domain, pins) if domain else []
    return lay_out(ground, list(pins.values()), [*own, *sightings])


def _own_forces(campaign: Campaign, domain: Domain, pins: dict[int, Pin]) -> list[MapForce]:
    armies = known.armies(domain.key).filter(domain=domain, archived=False)
    units = known.units(domain.key).filter(campaign=campaign)
    seen = Sum("units__entries__heads", filter=Q(units__in=units), default=0)
    forces = []
    rows = armies.annotate(heads=seen).order_by("name__natural", "pk")
    for name, heads, *rest in rows.values_list("name", "heads", *Position._fields):
        position = Position(*rest)
        if spot := on_the_map(position, pins, campaign.today):
            start, goal = (pins.get(pk or 0) for pk in position[:2])
            where = in_words(
                position, start and start.name, goal and goal.name, campaign.day, False
            )
            forces.append(MapForce(name, domain.colour, heads, f"{heads:,} fit. {where}", **spot))
    return forces
