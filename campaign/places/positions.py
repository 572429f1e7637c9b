"""Where an army is, in words."""

from campaign.display.words import counted, within
from campaign.models import Army
from campaign.position import Position


def in_words(
    position: Position, place: str | None, destination: str | None, today: int | None
) -> str:
    if not destination:
        return place or ""
    if position.arrives is None:
        left = position.length - position.covered
        return f"Halted, {counted(left, 'day')} from {within(destination)}"
    left = position.arrives - (today or 0)
    return f"→ {destination}, {counted(left, 'day') if left > 0 else 'due'}"


def whereabouts(army: Army, today: int | None) -> str:
    place, destination = (each.name if each else None for each in (army.place, army.destination))
    return in_words(army.position, place, destination, today)
