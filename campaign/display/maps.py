"""A map as plain values, so that one with its secrets left out is drawn in the same way.

A spot is a fraction of the picture, and grows with it. Sizes and offsets are pixels on the
screen, so that names and tokens stay legible at any zoom.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import atan2, ceil, cos, degrees, sin, sqrt
from typing import NamedTuple

from markupsafe import Markup

_SMALLEST, _LARGEST = 11, 19  # a token's radius
_SIGHTING = 14
_GAP = 3
_PIN = 9  # the room that a pin needs round it
_NAME = 18  # and its name, beneath that
_EDGE = 0.12  # nearer to one than this, things turn inward
_TOP = 0.2  # above this, a phone has no room for tokens over a pin
_APART = 0.4  # of a road, the least between two tokens in one lane


def _spot(x: float, y: float, end: str = "") -> Markup:
    """As SVG attributes."""
    return Markup(f'x{end}="{x:.3%}" y{end}="{y:.3%}"')


class Ground(NamedTuple):
    address: str
    width: int
    height: int


class Pin(NamedTuple):
    name: str
    x: float
    y: float
    colour: str = ""
    holder: str = ""
    hidden: bool = False
    address: str = ""  # with none, it is not a link
    note: str = ""  # a few words, shown with the name
    battle: bool = False  # no place, but the spot of a battle on a road

    @property
    def spot(self) -> Markup:
        return _spot(self.x, self.y)

    @property
    def region(self) -> str:
        row = ("top", "", "bottom")[min(2, int(self.y * 3))]
        column = ("left", "", "right")[min(2, int(self.x * 3))]
        return f"{row} {column}".strip() or "centre"

    @property
    def inward(self) -> int:
        """1 near the left edge, −1 near the right, and otherwise 0."""
        return (self.x < _EDGE) - (self.x > 1 - _EDGE)

    @property
    def label(self) -> tuple[int, int, str]:
        """Its name's offset and anchor: beneath it, or beside it at the foot of the map."""
        if self.y > 1 - _EDGE:
            return (-_PIN, -1, "end") if self.x > 0.5 else (_PIN, -1, "start")
        return 2 * self.inward, _PIN + _NAME - 6, ("end", "middle", "start")[self.inward + 1]


class MapForce(NamedTuple):
    name: str
    colour: str
    strength: int
    words: str  # whose it is, how strong, and where
    at: Pin  # nameless, and not among the map's pins, if the leg began away from any place
    to: Pin | None = None
    progress: float = 0
    halted: bool = False
    hidden: bool = False
    address: str = ""
    sighted: str = ""  # how long ago, in a letter or three, if this is only a sighting
    onward: Sequence[Pin] = ()  # the stops after `to`

    @property
    def initials(self) -> str:
        if self.sighted:
            return self.sighted
        words = self.name.removeprefix("The ").split()
        return "".join(word[0] for word in words[:1] + words[1:][-1:]).upper()


class Token(NamedTuple):
    force: MapForce
    x: float
    y: float
    dx: int
    dy: int
    radius: int
    heading: int | None = None  # in degrees, while it marches

    @property
    def spot(self) -> Markup:
        return _spot(self.x, self.y)


class Arrow(NamedTuple):
    start: Pin
    end: Pin
    angle: int
    colour: str
    halted: bool
    last: bool  # only the last leg of a march has a head

    @property
    def ends(self) -> Markup:
        return Markup(
            f"{_spot(self.start.x, self.start.y, '1')} {_spot(self.end.x, self.end.y, '2')}"
        )


class Map(NamedTuple):
    ground: Ground
    pins: Sequence[Pin]
    tokens: Sequence[Token]
    arrows: Sequence[Arrow]
    elsewhere: Sequence[str] = ()  # armies at places with no pin, or on the way to one


def lay_out(
    ground: Ground, pins: Sequence[Pin], forces: Sequence[MapForce], elsewhere: Sequence[str] = ()
) -> Map:
    most = max((force.strength for force in forces), default=0) or 1
    standing: dict[tuple[float, float], list[Token]] = defaultdict(list)
    roads: dict[tuple[Pin, Pin], list[Token]] = defaultdict(list)
    arrows = []
    for force in forces:
        at, to = force.at, force.to
        radius = round(_SMALLEST + (_LARGEST - _SMALLEST) * sqrt(force.strength / most))
        token = Token(force, at.x, at.y, 0, 0, _SIGHTING if force.sighted else radius)
        if to is None:
            standing[at.x, at.y].append(token)
        else:
            angle = round(degrees(_bearing(ground, at, to)))
            heading = None if force.halted else angle
            roads[min(at, to), max(at, to)].append(token._replace(heading=heading))
            arrows += _legs(ground, force, [at, to, *force.onward])
    tokens = [token for camp in standing.values() for token in _in_rows(camp)]
    for (start, end), column in roads.items():
        tokens += _in_lanes(ground, start, end, column)
    return Map(ground, pins, tokens, list(dict.fromkeys(arrows)), elsewhere)


def _bearing(ground: Ground, start: Pin, end: Pin) -> float:
    return atan2((end.y - start.y) * ground.height, (end.x - start.x) * ground.width)


def _legs(ground: Ground, force: MapForce, stops: Sequence[Pin]) -> Iterator[Arrow]:
    for number, (start, end) in enumerate(pairwise(stops), 2):
        angle = round(degrees(_bearing(ground, start, end)))
        yield Arrow(start, end, angle, force.colour, force.halted, number == len(stops))


def _pitch(tokens: Sequence[Token]) -> int:
    return 2 * max(token.radius for token in tokens) + _GAP


def _in_rows(tokens: Sequence[Token]) -> Iterator[Token]:
    """Above their pin, or beneath its name at the top of the map."""
    pin, pitch = tokens[0].force.at, _pitch(tokens)
    across = max(3, ceil(sqrt(len(tokens))))
    for index, token in enumerate(tokens):
        row, column = divmod(index, across)
        middle = (min(across, len(tokens) - row * across) - 1) / 2
        dx = (column - middle + pin.inward * (middle + 0.5)) * pitch
        dy = _PIN + pitch // 2 + row * pitch
        yield token._replace(dx=round(dx), dy=dy + _NAME if pin.y < _TOP else -dy)


def _in_lanes(ground: Ground, start: Pin, end: Pin, tokens: Sequence[Token]) -> Iterator[Token]:
    """On the road, or abreast where they would cover each other."""

    def along(token: Token) -> float:
        share = token.force.progress
        return share if token.force.at == start else 1 - share

    bearing, pitch = _bearing(ground, start, end), _pitch(tokens)
    last: dict[int, float] = {}
    for token in sorted(tokens, key=along):
        share = along(token)
        lane = next((n for n, taken in last.items() if share - taken > _APART), len(last))
        last[lane] = share
        aside = pitch * ((lane + 1) // 2) * (1 if lane % 2 else -1)
        yield token._replace(
            x=start.x + (end.x - start.x) * share,
            y=start.y + (end.y - start.y) * share,
            dx=round(-aside * sin(bearing)),
            dy=round(aside * cos(bearing)),
        )
