"""A map arranged once, at one size, for the website, which has no script and cannot zoom.

It keeps the rules of static/scripts/map-layout.js, which arranges a live map for its screen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import cos, dist, prod, radians, sin
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from campaign.display.maps import NOTE_HEIGHT, Label, Map, Pin, Stack, Tether, Token

_WIDTH = 780
_MARGIN = 12  # between a spot and the edge
_PIN, _BATTLE, _STACK, _NOSE = 8, 12, 15, 8
_MOST_APART = 4  # more armies than this at one spot are a stack
_AREA_EACH = 5000  # of the picture, for each token or stack
_FILLED = 0.35  # names go before tokens until both would take this share of the picture
_NAME_SIZE, _NOTE_SIZE = 14.4, 12
_NAME_HEIGHT = 22
_UP_FIRST = sorted(range(-180, 180, 20), key=abs)

Point = tuple[float, float]


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "_Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )


def _round(point: Point, across: float, down: float) -> _Box:
    return _Box(point[0] - across, point[1] - down, point[0] + across, point[1] + down)


@dataclass
class _Mark:
    tokens: list[Token]
    point: Point


class _Sheet:
    def __init__(self, height: int, width: int = _WIDTH) -> None:
        self.height, self.width = height, width
        self.taken: list[_Box] = []

    def point(self, mark: Pin | Token) -> Point:
        return mark.x * self.width, mark.y * self.height

    def inside(self, point: Point, across: float, down: float) -> Point:
        x, y = point
        return min(max(x, across), self.width - across), min(max(y, down), self.height - down)

    def claim(
        self, points: Sequence[Point], across: float, down: float, spared: Sequence[_Box] = ()
    ) -> Point | None:
        """The first of the points with room round it, clear of the spared boxes if any is."""
        points = [self.inside(point, across, down) for point in points]
        reach = max(dist(points[0], point) for point in points)
        area = _round(points[0], reach + across, reach + down)
        for boxes in ([*self.taken, *spared], self.taken):
            near = [box for box in boxes if box.meets(area)]
            for point in points:
                box = _round(point, across, down)
                if not any(map(box.meets, near)):
                    self.taken.append(box)
                    return point
        return None


def still(drawn: Map) -> Map:
    """No token or name hides another. A name that has no room is left to the map in words."""
    sheet = _Sheet(max(1, round(_WIDTH * drawn.ground.height / drawn.ground.width)))

    def inward(pin: Pin) -> Pin:
        x, y = _anchor(sheet, pin)
        return pin._replace(x=x / _WIDTH, y=y / sheet.height)

    pins = [inward(pin) for pin in drawn.pins]
    sheet.taken += [_round(sheet.point(pin), _room(pin), _room(pin)) for pin in pins]
    crowds = _crowds(sheet, drawn.tokens)
    held = {_anchor(sheet, token) for token in drawn.tokens}
    by_rank = sorted(
        drawn.pins, key=lambda pin: (not _urgent(pin), _anchor(sheet, pin) not in held)
    )
    wanted = [_round(_anchor(sheet, crowd[0]), *_size(crowd)) for crowd in crowds]
    on_roads = [box for box, crowd in zip(wanted, crowds, strict=True) if crowd[0].force.to]
    spare = _FILLED * _WIDTH * sheet.height - sum(4 * prod(_size(crowd)) for crowd in crowds)
    labels, later = [], []
    for pin in map(inward, by_rank):
        spare -= 4 * prod(_measured(pin)[2:])
        if (spare > 0 or _urgent(pin)) and (label := _label(sheet, pin, on_roads)):
            labels.append(label)
        else:
            later.append(pin)
    marks = _marks(sheet, crowds)
    labels += [label for pin in later if (label := _label(sheet, pin))]

    tokens, stacks, tethers = [], [], []
    for mark in marks:
        (x, y), first = mark.point, mark.tokens[0]
        if mark.tokens[1:]:
            stacks.append(Stack(mark.tokens, round(x), round(y)))
        else:
            tokens.append(first._replace(x=x / _WIDTH, y=y / sheet.height, dx=0, dy=0))
        for spot in dict.fromkeys(_anchor(sheet, token) for token in mark.tokens):
            tethers.append(Tether(*map(round, (*spot, x, y))))
    return drawn._replace(
        pins=pins,
        labels=labels,
        tokens=tokens,
        stacks=stacks,
        tethers=tethers,
        arrows=[
            each._replace(start=inward(each.start), end=inward(each.end)) for each in drawn.arrows
        ],
        size=(_WIDTH, sheet.height),
    )


def names_for(
    pins: Sequence[Pin], size: tuple[int, int], marks: Sequence[Point], lines: Sequence[Point]
) -> list[Label]:
    """Of those that have room, in turn: clear of the marks, and if they can be, of the lines."""
    sheet = _Sheet(size[1], size[0])
    sheet.taken += [_round(sheet.point(pin), _room(pin), _room(pin)) for pin in pins]
    sheet.taken += [_round(point, _BATTLE, _BATTLE) for point in marks]
    spared = [_round(point, 3, 3) for point in lines]
    return [label for pin in pins if pin.name and (label := _label(sheet, pin, spared))]


def _urgent(pin: Pin) -> bool:
    return bool(pin.note) or pin.battle


def _room(pin: Pin) -> int:
    return _BATTLE if pin.battle else _PIN


def _anchor(sheet: _Sheet, mark: Pin | Token) -> Point:
    return sheet.inside(sheet.point(mark), _MARGIN, _MARGIN)


def _length(text: str, size: float) -> int:
    """Near enough: the browser is told to make the text exactly this long."""

    def ems(letter: str) -> float:
        if combining(letter):
            return 0
        if east_asian_width(letter) in ("W", "F") or letter in "MW…":
            return 1
        if letter in " .,'’()Iijlft":
            return 0.3
        return 0.8 if letter in "mw" else 0.68 if letter.isupper() else 0.52

    return round(size * sum(map(ems, text)))


def _measured(pin: Pin) -> tuple[int, int, float, float]:
    """The lengths of its name and its note, and half the width and height of both."""
    name, note = _length(pin.shown_name, _NAME_SIZE), _length(pin.shown_note, _NOTE_SIZE)
    return name, note, max(name, note) / 2 + 3, (_NAME_HEIGHT + NOTE_HEIGHT * bool(note)) / 2


def _label(sheet: _Sheet, pin: Pin, spared: Sequence[_Box] = ()) -> Label | None:
    (x, y), (name, note, across, down) = sheet.point(pin), _measured(pin)
    side, rise, slid = across + _room(pin) + 1, down + _room(pin) + 1, across - _PIN
    ways = [(0, rise), (side, 0), (-side, 0), (0, -rise)]
    ways += [(dx, dy) for dy in (rise, -rise) for dx in (slid, -slid, side, -side)]
    point = sheet.claim([(x + dx, y + dy) for dx, dy in ways], across, down, spared)
    if point is None:
        return None
    return Label(pin, round(point[0] - x), round(point[1] - down + 16 - y), "middle", name, note)


def _crowds(sheet: _Sheet, tokens: Sequence[Token]) -> list[list[Token]]:
    """Gathered from ever further, until the picture has room for what is left."""
    reach, most = 20.0, _MOST_APART
    while True:
        crowds, left = [], [(token, _anchor(sheet, token)) for token in tokens]
        while left:
            here = left[0][1]
            near = [token for token, spot in left if dist(spot, here) <= reach]
            crowds += [near] if len(near) > most else [[token] for token in near]
            left = [(token, spot) for token, spot in left if dist(spot, here) > reach]
        if len(crowds) <= max(8, _WIDTH * sheet.height / _AREA_EACH):
            return crowds
        reach, most = reach * 1.2, max(1, most - 1)


def _about(point: Point, least: float, most: float) -> Iterator[Point]:
    yield point
    for away in range(round(least), round(most), 8):
        for angle in map(radians, _UP_FIRST):
            yield point[0] + away * sin(angle), point[1] - away * cos(angle)


def _size(crowd: Sequence[Token]) -> Point:
    """Half its width and height. Each keeps the room of a stack, in case another joins it."""
    radius, heading = (0, None) if crowd[1:] else (crowd[0].radius, crowd[0].heading)
    tip, angle = (0, 0.0) if heading is None else (radius + _NOSE, radians(heading))
    across, down = (max(_STACK, radius, abs(tip * part(angle))) + 2 for part in (cos, sin))
    return across, down


def _marks(sheet: _Sheet, crowds: Sequence[list[Token]]) -> list[_Mark]:
    """A crowd that has no room joins the nearest mark."""
    marks: list[_Mark] = []
    for crowd in crowds:
        spot, (across, down) = _anchor(sheet, crowd[0]), _size(crowd)
        least = down + _PIN + 1
        point = sheet.claim(list(_about(spot, least, least + 41)), across, down)
        if point is None and marks:
            min(marks, key=lambda mark: dist(mark.point, spot)).tokens += crowd
            continue
        point = point or sheet.claim(list(_about(spot, least, _WIDTH)), across, down)
        marks.append(_Mark(crowd, point or sheet.inside(spot, across, down)))
    return marks
