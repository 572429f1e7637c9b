"""Line charts as SVG. They carry their own colours, which the stylesheet overrides on a page."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, datetime
from itertools import accumulate
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.timezone import localtime
from markupsafe import Markup

from campaign.display.calendar import FIRST_DAY, Calendar
from campaign.display.words import counted, day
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


class When(NamedTuple):
    day: int | None
    session: int | None
    posted: datetime


def strength_chart(
    changes: Sequence[tuple[When, int]], colour: str, calendar: Calendar, today: int | None
) -> Markup | None:
    """Heads at the end of each day. Without a calendar, of each session, or else each real day."""
    whens = [when for when, _ in changes]
    label: Callable[[int], str]
    if today is not None:
        start = min([FIRST_DAY, today, *(when.day for when in whens if when.day is not None)])
        times = [start if when.day is None else min(when.day, today) for when in whens]
        label, last = calendar.write, today
    elif any(when.session for when in whens):
        times = [when.session or 0 for when in whens]
        label, last = lambda number: f"Session {number}" if number else "The start", max(times)
    else:
        times = [localtime(when.posted).toordinal() for when in whens]
        label, last = lambda ordinal: day(date.fromordinal(ordinal)), max(times, default=0)
    by_time: dict[int, int] = defaultdict(int)
    for time, (_, change) in zip(times, changes, strict=True):
        by_time[time] += change
    first = min(by_time, default=last)
    if not any(change for time, change in by_time.items() if time > first):
        return None
    order = sorted(by_time.keys() | {last})
    totals = list(accumulate(by_time[time] for time in order))
    # Sampled evenly, so that the axis is time itself.
    steps = _MOST_POINTS // 2
    heads = [
        totals[bisect_right(order, first + n * (last - first) / steps) - 1]
        for n in range(steps + 1)
    ]
    text = (
        f"Strength from {label(first)} to {label(last)}: {counted(totals[0], 'head')} at first, "
        f"{max(totals):,} at most, {totals[-1]:,} now."
    )
    return line_chart([Series("", colour, heads)], (label(first), label(last)), text)
