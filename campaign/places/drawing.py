"""Positions as spots among a map's pins."""

from collections.abc import Mapping
from typing import Any

from campaign.display.maps import Pin
from campaign.position import Point, Position


def spot_of(point: Point, pins: Mapping[int, Pin]) -> Pin | None:
    """Nothing, unless all its places have pins."""
    if not point or any(pk not in pins for pk, _ in point):
        return None
    if len(point) == 1:
        return pins[point[0][0]]
    x, y = (sum(float(share) * getattr(pins[pk], axis) for pk, share in point) for axis in "xy")
    return Pin("", x, y)


def on_the_map(position: Position, pins: Mapping[int, Pin], today: int) -> dict[str, Any] | None:
    """The parts of a `MapForce` that say where it is. Its way is drawn as far as it has pins."""
    start, goal = spot_of(position.start, pins), position.destination_id
    if start is None or (goal and goal not in pins):
        return None
    onward = []
    for place, _ in position.course.onward:
        if place not in pins:
            break
        onward.append(pins[place])
    return {
        "at": start,
        "to": pins.get(goal or 0),
        "progress": position.progress(today) / (position.length or 1),
        "halted": position.since is None,
        "onward": tuple(onward),
    }
