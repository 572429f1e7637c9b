"""The referee's map: pinning places, and all that is on it."""

from collections.abc import Iterable, Mapping

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.urls import reverse

from campaign import ledger
from campaign.display.maps import Ground, Map, MapForce, Pin, lay_out
from campaign.models import Army, Campaign, Entry, Place
from campaign.places.drawing import on_the_map, spot_of
from campaign.places.finding import NAMING_ORDER, distinct_names, saved_place
from campaign.places.positions import besieged, in_words
from campaign.places.sieges import BESIEGERS, sieges
from campaign.position import Point, Position

ROLE = "map"  # of its picture
PLAYERS_ROLE = "players-map"  # another of the same ground, which players get in its place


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


def referees_map(
    campaign: Campaign,
    battles: Iterable[tuple[Point, str, str]] = (),
    siege_days: Mapping[int, int] | None = None,
) -> Map | None:
    """`battles` are those fought on roads, each with its name and address.

    `siege_days` has the first day of each siege, by place, if the caller knows those already.
    """
    picture = campaign.pictures.filter(role=ROLE).values_list("key", "width", "height").first()
    if picture is None:
        return None
    ground = Ground(reverse("stored_picture", args=[campaign.pk, picture[0]]), *picture[1:])
    # Reversing an address for each of hundreds would be most of the page's work.
    home = reverse("home", args=[campaign.pk])
    names, pins = _places(campaign, home)
    if siege_days is None:
        siege_days = {
            pk: each.since for pk, each in sieges(BESIEGERS.filter(campaign=campaign)).items()
        }
    for pk in siege_days.keys() & pins.keys():
        pins[pk] = pins[pk]._replace(note=besieged(siege_days[pk], campaign.day))
    forces, elsewhere = [], []
    for pk, name, hidden, domain, colour, unknown, heads, *rest in _armies(campaign):
        position = Position(*rest)
        if (spot := on_the_map(position, pins, campaign.today)) is None:
            elsewhere.append(name)
            continue
        ends = (names.get(each or 0) for each in (position.place_id, position.destination_id))
        words = (
            f"{domain}, {heads:,} fit. {in_words(position, next(ends), next(ends), campaign.day)}"
        )
        address = f"{home}armies/{pk}/march/"
        forces.append(
            MapForce(
                name, colour, heads, words, hidden=bool(hidden or unknown), address=address, **spot
            )
        )
    marks = [
        pin._replace(name=name, address=address, battle=True)
        for point, name, address in battles
        if (pin := spot_of(point, pins))
    ]
    return lay_out(ground, [*pins.values(), *marks], forces, elsewhere)


def _places(campaign: Campaign, home: str) -> tuple[dict[int, str], dict[int, Pin]]:
    places = Place.objects.filter(campaign=campaign, archived=False).order_by(*NAMING_ORDER)
    rows = places.values_list("pk", "name", "x", "y", "hidden", "domain__name", "domain__colour")
    names = distinct_names(row[:2] for row in rows)
    pins = {
        pk: Pin(
            names[pk],
            x,
            y,
            colour or "",
            holder or "",
            bool(hidden),
            f"{home}map/pins/{pk}/",
        )
        for pk, _, x, y, hidden, holder, colour in rows
        if x is not None and y is not None
    }
    return names, pins


def _armies(campaign: Campaign) -> QuerySet:
    armies = Army.objects.filter(campaign=campaign, archived=False)
    own = Entry.objects.filter(unit__army=OuterRef("pk")).values("unit__army")
    rows = armies.exclude(place=None, destination=None).values_list(
        *("pk", "name", "hidden", "domain__name", "domain__colour", "domain__hidden"),
        Coalesce(Subquery(own.annotate(all=Sum("heads")).values("all")), 0),
        *Position._fields,
    )
    return rows.order_by("domain__name__natural", "name__natural", "pk")
