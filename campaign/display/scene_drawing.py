"""A scene as one SVG that needs no stylesheet, and the same in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import atan2, degrees, dist
from typing import NamedTuple

from django.template.loader import render_to_string
from markupsafe import Markup

from campaign.display.colours import COLOURS
from campaign.display.initials import distinct_initials
from campaign.display.maps import Pin
from campaign.display.scenes import WIDTH, Scene, Trail
from campaign.display.still_map import Point, names_for
from campaign.display.words import counted, listed, shortened, within

_KEYED = 8  # armies that are named under the map, and so bear their initials on it
_TOLD = 12  # of each kind of thing, in words
_ROW = 24
_CLEAR = 15  # between a pin and an arrow
_BEND, _LANE, _LANES = 12, 34, 4  # an arrow keeps to its left, so that the way back is another line


class _Arrow(NamedTuple):
    start: Point
    bend: Point
    end: Point
    colour: str
    arrived: bool

    def at(self, share: float) -> Point:
        first, second = _between(self.start, self.bend, share), _between(self.bend, self.end, share)
        return _between(first, second, share)

    @property
    def path(self) -> str:
        """It stops under its head."""
        points = *self.start, *self.bend, *_towards(self.end, self.bend, 8)
        return "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*points)

    @property
    def head(self) -> str:
        (x, y), (from_x, from_y) = self.end, self.bend
        return f"translate({x:.0f} {y:.0f}) rotate({degrees(atan2(y - from_y, x - from_x)):.0f})"


class _Badge(NamedTuple):
    initials: str
    colour: str
    point: Point
    name: str = ""


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _towards(start: Point, end: Point, length: float) -> Point:
    return _between(start, end, min(0.5, length / (dist(start, end) or 1)))


def _point(scene: Scene, pin: Pin) -> Point:
    return round(pin.x * WIDTH, 1), round(pin.y * scene.backdrop.height, 1)


def _colour(trail: Trail) -> str:
    return COLOURS.get(trail.colour, COLOURS["slate"])


def _arrows(scene: Scene) -> Iterator[list[_Arrow]]:
    """For each army."""
    marched: Counter[tuple[Point, Point]] = Counter()
    for trail in scene.trails:
        arrows = []
        for first, last, arrived in dict.fromkeys(trail.legs):
            start, end = road = _point(scene, first), _point(scene, last)
            length = dist(start, end) or 1
            aside = (_BEND + _LANE * (marched[road] % _LANES)) / length
            marched[road] += 1
            x, y = _between(start, end, 0.5)
            bend = x + (end[1] - start[1]) * aside, y - (end[0] - start[0]) * aside
            start, end = _towards(start, bend, _CLEAR * 0.6), _towards(end, bend, _CLEAR)
            arrows.append(_Arrow(start, bend, end, _colour(trail), arrived))
        yield arrows


def _badges(scene: Scene, arrows: Sequence[list[_Arrow]]) -> list[_Badge]:
    """Each on its army's longest arrow that has room for it."""
    taken = [_point(scene, pin) for pin in (*scene.battles, *scene.places)]
    keyed, badges = scene.trails[:_KEYED], []
    initials = distinct_initials(tuple(trail.army for trail in keyed))
    for trail, own, letters in zip(keyed, arrows, initials, strict=False):
        longest = sorted(own, key=lambda arrow: -dist(arrow.start, arrow.end))
        points = [arrow.at(share) for arrow in longest for share in (0.45, 0.3, 0.6, 0.15)]
        point = max(points, key=lambda point: min(26, *(dist(point, each) for each in taken)))
        taken.append(point)
        name = shortened(trail.army, 31 - 8 * trail.secret) + " (secret)" * trail.secret
        badges.append(_Badge(letters, _colour(trail), point, name))
    return badges


def drawn(scene: Scene) -> Markup:
    """Without its ground, which its backdrop puts in."""
    height, by_army = scene.backdrop.height, list(_arrows(scene))
    arrows, badges = [arrow for own in by_army for arrow in own], _badges(scene, by_army)
    large = {*scene.battles, *scene.besieged}
    pins = [pin._replace(battle=pin in large) for pin in (*scene.places, *scene.landmarks)]
    marks = [*(badge.point for badge in badges), *(_point(scene, pin) for pin in scene.battles)]
    lines = [arrow.at(step / 16) for arrow in arrows[:40] for step in range(17)]
    labels = names_for(pins, (WIDTH, height), marks, lines)
    busy = {_point(scene, pin) for pin in scene.places}
    more = len(scene.trails) - len(badges)
    rows = (len(badges) + bool(more) + 1) // 2
    context = {
        "scene": scene,
        "point": lambda pin: _point(scene, pin),
        "width": WIDTH,
        "height": height,
        "foot": rows and rows * _ROW + 10,
        "row": _ROW,
        "arrows": arrows,
        "badges": badges,
        "more": f"and {counted(more, 'other')}" if more else "",
        "labels": [(label, _point(scene, label.pin) in busy) for label in labels],
        "pins": dict.fromkeys([*scene.places, *(label.pin for label in labels)]),
        "words": in_words(scene),
    }
    return Markup(render_to_string("pictures/scene.svg", context).strip())


def _some(parts: Sequence[str]) -> list[str]:
    return [*parts[:_TOLD], *([f"{len(parts) - _TOLD} more"] if parts[_TOLD:] else [])]


def _way(trail: Trail) -> str:
    told, last = f"{trail.army}{' (secret)' * trail.secret}", None
    for start, end, arrived in trail.legs:
        if start != last:
            told += f", from {within(start.name)}"
        told += f"{', then' * (start == last)} {'to' if arrived else 'towards'} {within(end.name)}"
        last = end
    return told


def in_words(scene: Scene) -> str:
    def where(pin: Pin) -> str:
        if pin.name:
            return f"at {within(pin.name)}"
        places = [*scene.places, *scene.landmarks]
        near = min(places, key=lambda p: dist(_point(scene, p), _point(scene, pin)), default=None)
        return f"on the road near {within(near.name)}" if near else "on the road"

    said = {
        "Crossed swords mark fighting": listed(_some([*dict.fromkeys(map(where, scene.battles))])),
        "A ring marks a siege": listed(_some(list(map(where, scene.besieged)))),
        "Arrows show marches:": "; ".join(_some(list(map(_way, scene.trails)))),
        "Also shown:": listed(_some([within(pin.name) for pin in scene.landmarks])),
    }
    return " ".join(["A map.", *(f"{lead} {rest}." for lead, rest in said.items() if rest)])
