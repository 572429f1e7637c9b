"""Where an army is, in words."""

from campaign.display.words import counted, within
from campaign.models import Army
from campaign.position import Position


def in_words(
    position: Position, place: str | None, destination: str | None, today: int | None
) -> str:
    if not destination:
        return place or ""
    left = position.length - position.progress(today or 0)
    if position.since is None:
        return f"Halted, {counted(left, 'day')} from {within(destination)}"
    return f"→ {destination}, {counted(left, 'day') if left else 'due'}"


def whereabouts(army: Army, today: int | None) -> str:
    place, destination = (each.name if each else None for each in (army.place, army.destination))
    return in_words(army.position, place, destination, today)
