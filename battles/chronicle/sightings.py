"""Sightings in words, and as marks for the map."""

from collections.abc import Sequence
from typing import NamedTuple

from battles.reports.forces import troop_list
from battles.visible.battles import VisibleSighting
from campaign.display.maps import MapForce, Pin
from campaign.display.words import counted, listed


class Told(NamedTuple):
    words: str
    strength: str
    place: str
    date: str
    age: str
    colour: str
    battle: str


def age(day: int | None, today: int | None) -> str:
    if day is None or today is None or day > today:
        return ""
    return {0: "today", 1: "yesterday"}.get(today - day, f"{counted(today - day, 'day')} ago")


def told(seen: VisibleSighting, today: int | None) -> Told:
    strength = f"about {seen.size:,} strong" if seen.size else listed(troop_list(seen.troops))
    return Told(
        seen.words, strength, seen.place, seen.date, age(seen.day, today), seen.colour, seen.battle
    )


def on_the_map(sightings: Sequence[VisibleSighting], today: int | None) -> list[MapForce]:
    marks = []
    for seen in sightings:
        if seen.spot:
            words = told(seen, today)
            detail = ", ".join(filter(None, [words.strength, words.place, words.age or words.date]))
            days = (today or 0) - (seen.day or 0)
            label = "?" if not words.age else f"{days}d" if days < 100 else "old"
            name, at = seen.words.rstrip("."), Pin(seen.place, *seen.spot)
            marks.append(MapForce(name, seen.colour, 0, detail, at, sighted=label))
    return marks
