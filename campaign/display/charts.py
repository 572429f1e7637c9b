"""Line charts as SVG. They carry their own colours, which the stylesheet overrides on a page."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from django.template.loader import render_to_string
from markupsafe import Markup

from campaign.display.words import counted
from rules.values import ROUND_NUMBERS

WIDTH, HEIGHT = 460, 210
LEFT, RIGHT, TOP, BOTTOM = 62, 448, 12, 182
_MOST_POINTS = 240


class Series(NamedTuple):
    name: str
    colour: str
    values: Sequence[int]
    dashed: bool = False


def line_chart(series: Sequence[Series], ends: tuple[str, str], text: str) -> Markup:
    """`ends` labels the two ends of the time axis; `text` says in words what the chart shows."""
    highest = max(1, *(max(each.values) for each in series))
    step = next(size for size in ROUND_NUMBERS if highest <= 4 * size)
    top = -(-highest // step) * step

    def height(value: int) -> float:
        return round(BOTTOM - value * (BOTTOM - TOP) / top, 1)

    def points(values: Sequence[int]) -> str:
        last = max(1, len(values) - 1)
        picked = [*range(0, last, last // _MOST_POINTS + 1), last]
        return " ".join(
            f"{LEFT + i * (RIGHT - LEFT) / last:.0f},{height(values[min(i, len(values) - 1)]):g}"
            for i in picked
        )

    named = [each for each in series if each.name]
    context = {
        "lines": [(each, points(each.values)) for each in series],
        "grid": [(value, height(value)) for value in range(0, top + 1, step)],
        "legend": named,
        "ends": ends,
        "text": text,
        "box": (WIDTH, HEIGHT + 22 * len(named), LEFT, RIGHT, BOTTOM),
    }
    return Markup(render_to_string("pictures/lines.svg", context))


def strength_chart(changes: Sequence[tuple[int | None, int]], colour: str) -> Markup | None:
    """Heads after each change, which comes with its session's number, once there are two."""
    if len(changes) < 2:
        return None
    heads = list(accumulate(change for _, change in changes))
    first, last = (f"Session {n}" if n else "" for n, _ in (changes[0], changes[-1]))
    text = (
        f"Strength over {counted(len(heads), 'change')}: {counted(heads[0], 'head')} at first, "
        f"{max(heads):,} at most, {heads[-1]:,} now."
    )
    return line_chart([Series("", colour, heads)], (first or "At first", last or "Now"), text)
