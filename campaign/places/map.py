"""The referee's map: pinning places, and all that is on it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce
from django.urls import reverse

from campaign import ledger
from campaign.display.calendar import or_first
from campaign.display.maps import Ground, Map, MapForce, Pin, lay_out
from campaign.display.words import counted
from campaign.groups import grouped
from campaign.hiding import Hidden
from campaign.models import Army, Campaign, Entry, Place
from campaign.places.drawing import on_the_map, spot_of
from campaign.places.finding import NAMING_ORDER, distinct_names, saved_place
from campaign.places.positions import besieged, in_words
from campaign.places.sieges import BESIEGERS, sieges
from campaign.position import Point, Position

ROLE = "map"  # of its picture
PLAYERS_ROLE = "players-map"  # another of the same ground, which players get in its place


class PlaceShown(NamedTuple):
    pk: int
    name: str
    x: float | None
    y: float | None
    hidden: Hidden
    holder: str | None
    colour: str | None


class ArmyShown(NamedTuple):
    pk: int
    name: str
    hidden: bool
    domain: str
    colour: str
    heads: int
    position: Position


class Fought(NamedTuple):
    point: Point
    name: str
    address: str


class Scene(NamedTuple):
    """What a map shows, today or in the past."""

    day: int | None
    places: Sequence[PlaceShown]  # in the order of naming
    armies: Iterable[ArmyShown]
    sieges: Mapping[int, int]  # the first day of each, by place
    battles: Iterable[Fought]


def pin(place: Place, x: float, y: float, hide: bool = False) -> None:
    with ledger.locked(place.campaign):
        place = saved_place(place)
        if not Place.objects.filter(pk=place.pk, archived=False).update(x=x, y=y):
            raise ValidationError(f"{place} is archived. Restore it first.")
        if hide and (records := ledger.changes_to(place, hidden=True)):
            ledger.post(place.campaign, "revise", records)


def unpin(place: Place) -> None:
    with ledger.locked(place.campaign):
        Place.objects.filter(pk=place.pk).update(x=None, y=None)


def referees_ground(campaign: Campaign) -> Ground | None:
    picture = campaign.pictures.filter(role=ROLE).values_list("key", "width", "height").first()
    if picture is None:
        return None
    return Ground(reverse("stored_picture", args=[campaign.pk, picture[0]]), *picture[1:])


def referees_map(
    campaign: Campaign, battles: Iterable[Fought] = (), siege_days: Mapping[int, int] | None = None
) -> Map | None:
    """`siege_days` has the first day of each siege, by place, if the caller knows those already."""
    if (ground := referees_ground(campaign)) is None:
        return None
    if siege_days is None:
        siege_days = {
            pk: each.since for pk, each in sieges(BESIEGERS.filter(campaign=campaign)).items()
        }
    scene = Scene(campaign.day, _places(campaign), _armies(campaign), siege_days, battles)
    # Reversing an address for each of hundreds would be most of the page's work.
    return drawn(scene, ground, reverse("home", args=[campaign.pk]))


def drawn(scene: Scene, ground: Ground, home: str = "") -> Map:
    """Its pins and tokens lead to forms only if it has the address of the campaign's `home`."""
    names = distinct_names(place[:2] for place in scene.places)
    pins = {
        pk: Pin(
            names[pk],
            x,
            y,
            colour or "",
            holder or "",
            bool(hidden),
            home and f"{home}map/pins/{pk}/",
            besieged(scene.sieges[pk], scene.day) if pk in scene.sieges else "",
        )
        for pk, _, x, y, hidden, holder, colour in scene.places
        if x is not None and y is not None
    }
    forces, elsewhere, day = [], [], or_first(scene.day)
    for pk, name, hidden, domain, colour, heads, position in scene.armies:
        if (spot := on_the_map(position, pins, day)) is None:
            elsewhere.append(name)
            continue
        ends = (names.get(each or 0) for each in (position.place_id, position.destination_id))
        words = f"{domain}, {heads:,} fit. {in_words(position, next(ends), next(ends), scene.day)}"
        address = home and f"{home}armies/{pk}/march/"
        forces.append(MapForce(name, colour, heads, words, hidden=hidden, address=address, **spot))
    return lay_out(ground, _with_battles(pins, scene.battles), forces, elsewhere)


def _with_battles(pins: Mapping[int, Pin], battles: Iterable[Fought]) -> list[Pin]:
    """A battle at a place marks its pin, and one on a road has a mark of its own."""
    marked, on_roads = dict(pins), []
    for point, there in grouped(battles, lambda each: each.point).items():
        if (spot := spot_of(point, pins)) is None:
            continue
        if point[1:]:
            on_roads += [spot._replace(name=name, address=to, battle=True) for _, name, to in there]
        else:
            name = counted(len(there), "battle") if there[1:] else there[0].name
            note = f"{spot.note}; {name}" if spot.note else name
            marked[point[0][0]] = spot._replace(note=note, address=there[0].address, battle=True)
    return [*marked.values(), *on_roads]


def _places(campaign: Campaign) -> list[PlaceShown]:
    places = Place.objects.filter(campaign=campaign, archived=False).order_by(*NAMING_ORDER)
    rows = places.values_list("pk", "name", "x", "y", "hidden", "domain__name", "domain__colour")
    return list(map(PlaceShown._make, rows))


def _armies(campaign: Campaign) -> list[ArmyShown]:
    armies = Army.objects.filter(campaign=campaign, archived=False)
    own = Entry.objects.filter(unit__army=OuterRef("pk")).values("unit__army")
    rows = armies.exclude(place=None, destination=None).values_list(
        *("pk", "name", "hidden", "domain__name", "domain__colour", "domain__hidden"),
        Coalesce(Subquery(own.annotate(all=Sum("heads")).values("all")), 0),
        *Position._fields,
    )
    return [
        ArmyShown(pk, name, bool(hidden or unknown), domain, colour, heads, Position(*at))
        for pk, name, hidden, domain, colour, unknown, heads, *at in rows.order_by(
            "domain__name__natural", "name__natural", "pk"
        )
    ]
