"""A map as plain values, so that one with its secrets left out is drawn in the same way.

A spot is a fraction of the picture, and grows with it. Sizes and offsets are pixels on the
screen, so that names and tokens stay legible at any zoom. This layout is only a first one, for
a browser with no script: map-layout.js and still_map.py know the size, and find room for each mark.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import atan2, ceil, cos, degrees, sin, sqrt
from typing import NamedTuple

from markupsafe import Markup

from campaign.display.initials import distinct_initials
from campaign.display.words import shortened

NOTE_HEIGHT = 15
_SMALLEST, _LARGEST = 13, 19  # a token's radius
_SIGHTING = 15
_GAP = 3
_PIN = 9  # the room that a pin needs round it
_NAME = 18  # and its name, beneath that
_EDGE = 0.12  # nearer to one than this, things turn inward
_TOP = 0.2  # above this, a phone has no room for tokens over a pin
_APART = 0.4  # of a road, the least between two tokens in one lane


@lru_cache(maxsize=4096)
def _spot(x: float, y: float, end: str = "") -> Markup:
    """As SVG attributes."""
    return Markup(f'x{end}="{x:.3%}" y{end}="{y:.3%}"')


def _stretched(length: int) -> str:
    return f' textLength="{length}" lengthAdjust="spacingAndGlyphs"' if length else ""


@lru_cache(maxsize=256)
def _lettering(dx: int, dy: int, anchor: str, length: int) -> Markup:
    return Markup(f'x="{dx}" y="{dy}" text-anchor="{anchor}"{_stretched(length)}')


@cache
def _fitted(letters: int, radius: int) -> Markup:
    """More than two letters are made to fit their token, whatever the font."""
    size = radius * 3 // 5 + 4 - max(0, letters - 2)
    length = min(2 * radius - 6, round(0.62 * size * letters)) if letters > 2 else 0
    return Markup(f'font-size="{size}"{_stretched(length)}')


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
    def shown_name(self) -> str:
        return shortened(self.name, 24) + " (hidden)" * self.hidden

    @property
    def shown_note(self) -> str:
        return shortened(self.note, 32)

    @property
    def words(self) -> str:
        """What the picture says of it."""
        row = ("top", "", "bottom")[min(2, int(self.y * 3))]
        column = ("left", "", "right")[min(2, int(self.x * 3))]
        region = f"{row} {column}".strip() or "centre"
        held = self.holder and f"held by {self.holder}"
        return ", ".join(filter(None, ("a battle" * self.battle, region, held, self.note)))

    @property
    def inward(self) -> int:
        """1 near the left edge, −1 near the right, and otherwise 0."""
        return (self.x < _EDGE) - (self.x > 1 - _EDGE)


class Label(NamedTuple):
    """A pin's name, and its note beneath that."""

    pin: Pin
    dx: int
    dy: int
    anchor: str
    name_length: int = 0  # if it is to be made exactly so long
    note_length: int = 0

    @property
    def name_lettering(self) -> Markup:
        return _lettering(self.dx, self.dy, self.anchor, self.name_length)

    @property
    def note_lettering(self) -> Markup:
        return _lettering(self.dx, self.dy + NOTE_HEIGHT, self.anchor, self.note_length)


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


class Token(NamedTuple):
    force: MapForce
    initials: str
    x: float
    y: float
    dx: int
    dy: int
    radius: int
    heading: int | None = None  # in degrees, while it marches

    @property
    def spot(self) -> Markup:
        return _spot(self.x, self.y)

    @property
    def lettering(self) -> Markup:
        return _fitted(len(self.initials), self.radius)

    @property
    def offset(self) -> Markup:
        return Markup(f'transform="translate({self.dx} {self.dy})"')


class Stack(NamedTuple):
    tokens: Sequence[Token]
    x: int  # in pixels
    y: int

    @property
    def colours(self) -> list[str]:
        return list(dict.fromkeys(token.force.colour for token in self.tokens))


class Tether(NamedTuple):
    """A line, in pixels, from where an army is to where its token found room."""

    x1: int
    y1: int
    x2: int
    y2: int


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
    labels: Sequence[Label]
    tokens: Sequence[Token]
    arrows: Sequence[Arrow]
    elsewhere: Sequence[str] = ()  # armies at places with no pin, or on the way to one
    # Only a still map has these.
    size: tuple[int, int] | None = None
    stacks: Sequence[Stack] = ()
    tethers: Sequence[Tether] = ()

    @property
    def every_token(self) -> list[Token]:
        return [*self.tokens, *(token for stack in self.stacks for token in stack.tokens)]


def lay_out(
    ground: Ground, pins: Sequence[Pin], forces: Sequence[MapForce], elsewhere: Sequence[str] = ()
) -> Map:
    most = max((force.strength for force in forces), default=0) or 1
    standing: dict[tuple[float, float], list[Token]] = defaultdict(list)
    roads: dict[tuple[Pin, Pin], list[Token]] = defaultdict(list)
    arrows: list[Arrow] = []
    initials = iter(distinct_initials(tuple(each.name for each in forces if not each.sighted)))
    for force in forces:
        at, to = force.at, force.to
        radius = round(_SMALLEST + (_LARGEST - _SMALLEST) * sqrt(force.strength / most))
        letters, radius = (force.sighted, _SIGHTING) if force.sighted else (next(initials), radius)
        token = Token(force, letters, at.x, at.y, 0, 0, radius)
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
    labels = [_label(pin) for pin in pins]
    return Map(ground, pins, labels, tokens, list(dict.fromkeys(arrows)), elsewhere)


def _label(pin: Pin) -> Label:
    """Beneath it, or beside it at the foot of the map."""
    if pin.y > 1 - _EDGE:
        return Label(pin, -_PIN, -1, "end") if pin.x > 0.5 else Label(pin, _PIN, -1, "start")
    inward = pin.inward
    return Label(pin, 2 * inward, _PIN + _NAME - 6, ("end", "middle", "start")[inward + 1])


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
