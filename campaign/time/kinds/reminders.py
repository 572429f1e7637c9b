"""One of the referee's reminders comes up."""

from collections.abc import Iterator, Sequence

from campaign.models import Campaign, ReminderTick
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "reminder", "", False


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    for pk, day, text in campaign.reminders.filter(done=False).values_list("pk", "day", "text"):
        yield Due(max(day, campaign.today + 1), NAME, pk, text)


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line


def records(lines: Sequence[Due], end: int) -> Iterator[ReminderTick]:
    return (ReminderTick(reminder_id=line.subject, done=True) for line in lines)
