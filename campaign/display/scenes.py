"""The part of a map where something happened: marches, sieges and battles, and what lay near."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import nsmallest
from math import dist, hypot
from typing import NamedTuple

from markupsafe import Markup

from campaign.display.maps import Pin

WIDTH = 520  # narrow, so that its names can still be read on a phone
_LEAST = 0.4  # of the ground's longer side
_ROOM = 1.4  # round what happened, for its names
_USUAL, _FLATTEST, _TALLEST = 0.56, 0.3, 1.2  # height to width
_EDGE = 14
_LANDMARKS = 16
_GROUND = Markup("<!--ground-->")

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the ground


class Terrain(NamedTuple):
    """A reader's map, with nothing on it but the places that they know."""

    key: str  # of its picture
    media_type: str
    width: int
    height: int
    cut: Callable[[Box], bytes]  # a small JPEG of that part
    pins: Mapping[int, Pin]


class Stage(NamedTuple):
    start: Pin
    end: Pin
    arrived: bool = True


class Trail(NamedTuple):
    army: str
    colour: str
    legs: Sequence[Stage]
    secret: bool = False  # players are told none of it


class Backdrop(NamedTuple):
    """The ground under a drawing. It is heavy, so it is put in last, and only where it is shown."""

    key: str
    media_type: str
    cut: Callable[[Box], bytes]
    window: Box  # which may reach past a ground that is long and thin
    height: int

    def linked(self, svg: Markup, address: str) -> Markup:
        return self._under(svg, address, (0, 0, 1, 1))

    def embedded(self, svg: Markup) -> Markup:
        left, top, right, bottom = (min(1, max(0, side)) for side in self.window)
        part = left, top, right, bottom
        return self._under(
            svg, f"data:image/jpeg;base64,{b64encode(self.cut(part)).decode()}", part
        )

    def _under(self, svg: Markup, address: str, part: Box) -> Markup:
        left, top, right, bottom = self.window
        across, down = WIDTH / (right - left), self.height / (bottom - top)
        x, y = (part[0] - left) * across, (part[1] - top) * down
        image = Markup(
            '<image href="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" '
            'preserveAspectRatio="none" />'
        ).format(address, x, y, (part[2] - part[0]) * across, (part[3] - part[1]) * down)
        return svg.replace(_GROUND, image)


class Scene(NamedTuple):
    """Its spots are shares of its own width and height."""

    backdrop: Backdrop
    trails: Sequence[Trail]
    battles: Sequence[Pin]  # nameless, if on a road
    places: Sequence[Pin]  # where things happened
    landmarks: Sequence[Pin]
    besieged: Sequence[Pin]


def scene(
    terrain: Terrain,
    trails: Sequence[Trail] = (),
    battles: Sequence[Pin] = (),
    besieged: Sequence[Pin] = (),
) -> Scene | None:
    """Nothing, if nothing happened on the map."""
    stops = (pin for trail in trails for leg in trail.legs for pin in (leg.start, leg.end))
    spots = list(dict.fromkeys([*battles, *besieged, *stops]))
    if not spots:
        return None
    others = set(terrain.pins.values()).difference(spots)
    # A lone spot could be anywhere, so its nearest neighbours come with it.
    nearest = nsmallest(
        2 * (len(spots) == 1), others, lambda pin: (_apart(terrain, pin, spots[0]), pin)
    )
    left, top, right, bottom = window = _window(terrain, [*spots, *nearest])
    height = round(WIDTH * (bottom - top) * terrain.height / ((right - left) * terrain.width))

    def within(pin: Pin) -> Pin:
        x, y = (pin.x - left) / (right - left), (pin.y - top) / (bottom - top)
        return pin._replace(x=_inward(x, _EDGE / WIDTH), y=_inward(y, _EDGE / height))

    def each(pins: Iterable[Pin]) -> list[Pin]:
        return list(dict.fromkeys(map(within, pins)))

    near = each(pin for pin in others if left <= pin.x <= right and top <= pin.y <= bottom)
    near.sort(key=lambda pin: (dist((pin.x, pin.y), (0.5, 0.5)), pin))
    return Scene(
        Backdrop(terrain.key, terrain.media_type, terrain.cut, window, height),
        [
            trail._replace(legs=[Stage(within(a), within(b), done) for a, b, done in trail.legs])
            for trail in trails
            if trail.legs
        ],
        each(battles),
        each(pin for pin in spots if pin.name),
        near[:_LANDMARKS],
        each(besieged),
    )


def _apart(terrain: Terrain, one: Pin, other: Pin) -> float:
    return hypot((one.x - other.x) * terrain.width, (one.y - other.y) * terrain.height)


def _inward(share: float, margin: float) -> float:
    return min(max(share, margin), 1 - margin)


def _window(terrain: Terrain, spots: Sequence[Pin]) -> Box:
    xs, ys = [pin.x for pin in spots], [pin.y for pin in spots]
    whole_width, whole_height = terrain.width, terrain.height
    width = max((max(xs) - min(xs)) * whole_width * _ROOM, _LEAST * max(whole_width, whole_height))
    height = max((max(ys) - min(ys)) * whole_height * _ROOM, min(width, whole_width) * _USUAL)
    height = min(height, whole_height)
    width = min(max(width, height * 1.25), whole_width)
    width, height = max(width, height / _TALLEST), max(height, width * _FLATTEST)
    (left, right), (top, bottom) = _span(xs, width / whole_width), _span(ys, height / whole_height)
    return left, top, right, bottom


def _span(shares: Sequence[float], length: float) -> tuple[float, float]:
    middle = 0.5 if length >= 1 else _inward((min(shares) + max(shares)) / 2, length / 2)
    return round(middle - length / 2, 4), round(middle + length / 2, 4)
