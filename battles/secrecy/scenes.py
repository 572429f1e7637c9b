"""The map of a night, and of a battle. It shows what its reader's lines say, and no more."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from battles.secrecy.audience import Audience
from battles.secrecy.maps import shared_ground
from battles.visible.battles import VisibleBattle, VisibleRecap
from battles.visible.happenings import Happening
from campaign import known
from campaign.display.maps import Pin
from campaign.display.scenes import Scene, Stage, Terrain, Trail, scene
from campaign.models import Campaign, Move, Place
from campaign.pictures.copies import small_part
from campaign.places.drawing import spot_of
from campaign.places.map import ROLE

_MARCHES, _SIEGES = ("set out", "arrived"), ("besieged", "lifted", "surrendered", "yielded")


def terrain_for(campaign: Campaign, audience: Audience) -> Terrain | None:
    """Players have none until a picture is shared: where places lie is a secret too."""
    referee = audience.referee
    picture = campaign.pictures.filter(role=ROLE).first() if referee else shared_ground(campaign)
    if picture is None:
        return None
    places = Place.objects.all() if referee else known.places(audience.reader)
    rows = places.filter(campaign=campaign, archived=False).values_list(
        "pk", "name", "x", "y", "hidden"
    )
    pins = {
        pk: Pin(name, x, y, hidden=referee and bool(hidden))
        for pk, name, x, y, hidden in rows
        if x is not None and y is not None
    }
    cut = partial(small_part, picture.pk, picture.key)
    return Terrain(picture.key, picture.media_type, picture.width, picture.height, cut, pins)


def with_map(battle: VisibleBattle, campaign: Campaign, audience: Audience) -> VisibleBattle:
    return located(battle, terrain_for(campaign, audience)) if battle.site else battle


def located(battle: VisibleBattle, terrain: Terrain | None) -> VisibleBattle:
    if terrain and (spot := spot_of(battle.site, terrain.pins)):
        return battle._replace(map=scene(terrain, battles=[spot]))
    return battle


def with_night_map(recap: VisibleRecap, campaign: Campaign, audience: Audience) -> VisibleRecap:
    return mapped([recap], terrain_for(campaign, audience))[0]


def mapped(recaps: Sequence[VisibleRecap], terrain: Terrain | None) -> list[VisibleRecap]:
    if terrain is None:
        return list(recaps)
    origins = _origins(line for recap in recaps for line in recap.happenings)
    return [recap._replace(map=_night(recap, terrain, origins)) for recap in recaps]


def _origins(lines: Iterable[Happening]) -> dict[int, int | None]:
    """By move, the place that its army last stood at.

    An arrow starts there and not from a point on a road, which would tell where that road led.
    """
    moves = [line.trace.move for line in lines if line.trace and line.kind in _MARCHES]
    return dict(Move.objects.filter(pk__in=moves).values_list("pk", "was_place"))


def _night(
    recap: VisibleRecap, terrain: Terrain, origins: Mapping[int, int | None]
) -> Scene | None:
    lines, pins = recap.happenings, terrain.pins
    told = {line.battle for line in lines if line.kind == "battle"}
    fought = (spot_of(battle.site, pins) for battle in recap.battles if battle.slug in told)
    besieged = (pins.get(line.trace.place) for line in lines if line.trace and line.kind in _SIEGES)
    trails = _trails(lines, pins, origins)
    return scene(terrain, trails, list(filter(None, fought)), list(filter(None, besieged)))


def _trails(
    lines: Sequence[Happening], pins: Mapping[int, Pin], origins: Mapping[int, int | None]
) -> list[Trail]:
    trails: dict[int, Trail] = {}
    for line in lines:
        if (trace := line.trace) is None or line.kind not in (*_MARCHES, "placed"):
            continue
        # It has since arrived, or been sent elsewhere.
        legs = (
            [leg for leg in trails[trace.army].legs if leg.arrived] if trace.army in trails else []
        )
        start, end = pins.get(origins.get(trace.move) or 0), pins.get(trace.place)
        if start and end and start != end:
            legs.append(Stage(start, end, line.kind == "arrived"))
        trails[trace.army] = Trail(line.who, trace.colour, legs, line.secret)
    return list(trails.values())
