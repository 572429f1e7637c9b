"""One of the referee's reminders comes up."""

from collections.abc import Iterator, Sequence

from campaign.models import Campaign, Reminder, ReminderTick
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "reminder", "", False


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    waiting = campaign.reminders.filter(done=False)
    for pk, day, every, text in waiting.values_list("pk", "day", "every", "text"):
        first = max(day, campaign.today + 1)
        later = range(_next(day, every, first), end + 1, every) if every else ()
        yield from (Due(each, NAME, pk, text) for each in (first, *later))


def _next(day: int, every: int, after: int) -> int:
    """One that came up late keeps to its own days."""
    return after + every - (after - day) % every


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line


def records(lines: Sequence[Due], end: int) -> Iterator[ReminderTick]:
    last = {line.subject: line.day for line in lines}
    waiting = Reminder.objects.filter(pk__in=last).order_by("day", "pk")
    for pk, day, every in waiting.values_list("pk", "day", "every"):
        moved = {"was": day, "day": _next(day, every, last[pk])} if every else {}
        yield ReminderTick(reminder_id=pk, done=True, **moved)
