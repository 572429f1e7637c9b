"""Where an army is, in words."""

from campaign.display.words import counted, within
from campaign.models import Army
from campaign.position import Position


def in_words(
    position: Position,
    place: str | None,
    destination: str | None,
    today: int | None,
    onward: bool = True,
) -> str:
    """Without `onward`, it does not say how many stops there are after the next."""
    if position.siege is not None and place:
        return f"Besieging {within(place)}, {days_of_siege(position.siege, today)}"
    if not destination:
        return place or ""
    stops = len(position.course.onward) if onward else 0
    more = f", then {counted(stops, 'more stop')}" if stops else ""
    if position.arrives is None:
        left = position.length - position.covered
        return f"Halted, {counted(left, 'day')} from {within(destination)}{more}"
    left = position.arrives - (today or 0)
    return f"→ {destination}, {counted(left, 'day') if left > 0 else 'due'}{more}"


def days_of_siege(since: int, today: int | None) -> str:
    return counted(days, "day") if (days := (today or 0) - since) > 0 else "since today"


def besieged(since: int, today: int | None) -> str:
    return f"besieged {days_of_siege(since, today)}"


def whereabouts(army: Army, today: int | None) -> str:
    place, destination = (each.name if each else None for each in (army.place, army.destination))
    return in_words(army.position, place, destination, today)
