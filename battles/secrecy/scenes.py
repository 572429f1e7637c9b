"""The map of a night, and of a battle. It shows what its reader's lines say, and no more."""

from collections.abc import Mapping, Sequence
from functools import partial

from battles.secrecy.audience import Audience
from battles.secrecy.maps import shared_ground
from battles.visible.battles import VisibleBattle, VisibleRecap
from battles.visible.happenings import ON_THE_WAY, Happening, Trace
from campaign import known
from campaign.display.maps import Pin
from campaign.display.scenes import Scene, Stage, Terrain, Trail, scene
from campaign.groups import grouped
from campaign.models import Campaign, Place
from campaign.pictures.copies import small_part
from campaign.places.drawing import spot_of
from campaign.places.map import ROLE

_SIEGES = ("besieged", "lifted", "ended", "surrendered", "yielded")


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
    return [recap._replace(map=terrain and _night(recap, terrain)) for recap in recaps]


def _night(recap: VisibleRecap, terrain: Terrain) -> Scene | None:
    lines, pins = recap.happenings, terrain.pins
    told = {line.battle for line in lines if line.kind == "battle"}
    fought = (spot_of(battle.site, pins) for battle in recap.battles if battle.slug in told)
    besieged = (pins.get(line.trace.place) for line in lines if line.trace and line.kind in _SIEGES)
    marches = [(line, line.trace) for line in lines if line.trace and line.trace.army]
    trails = [_trail(own, pins) for own in grouped(marches, lambda each: each[1].army).values()]
    return scene(terrain, trails, list(filter(None, fought)), list(filter(None, besieged)))


def _trail(lines: Sequence[tuple[Happening, Trace]], pins: Mapping[int, Pin]) -> Trail:
    """One army's, from each place that its lines name to the next.

    The ledger knows more, but a leg that was not told, or a point on it, would give a stop away.
    """
    legs: list[Stage] = []
    here = 0
    for line, trace in lines:
        here, arrived = trace.origin or here, line.kind not in ON_THE_WAY
        legs = [leg for leg in legs if leg.arrived]  # it is no longer on its way there
        start, end = pins.get(here), pins.get(trace.place)
        if start and end and start != end:
            legs.append(Stage(start, end, arrived))
        here = trace.place if arrived else here
    return Trail(line.who, trace.colour, legs, all(each.secret for each, _ in lines))
