"""Reminder ticks: one of the referee's reminders comes up."""

from collections.abc import Iterator, Sequence
from typing import Any

from campaign.ledger.effects import Effect, Key, Sets
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Posting, Reminder, ReminderTick

NAMES: tuple[str, ...] = ("reminder__text",)


def stamp(records: Sequence[ReminderTick]) -> None:
    """They already say what changes."""


def apply(posting: Posting, records: Sequence[ReminderTick]) -> None:
    once = [each for each in records if each.day is None]
    for done in {each.done for each in once}:
        pks = [each.reminder_id for each in once if each.done == done]
        Reminder.objects.filter(pk__in=pks).update(done=done)
    moved = [Reminder(pk=r.reminder_id, day=r.day) for r in records if r.day is not None]
    Reminder.objects.bulk_update(moved, ["day"], batch_size=100)


def effects(record: ReminderTick) -> list[Effect]:
    if record.day is not None:
        return [Sets(Key(Reminder, record.reminder_id, "day"), record.was, record.day)]
    return [Sets(Key(Reminder, record.reminder_id, "done"), not record.done, record.done)]


def setting(key: Key, was: Any, now: Any) -> ReminderTick:
    if key.field == "day":
        return ReminderTick(reminder_id=key.pk, done=now > was, was=was, day=now)
    return ReminderTick(reminder_id=key.pk, done=now)


def about(subject: Subject) -> None:
    return None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = held_by(
        None if subject else ReminderTick.objects.all(), postings, "reminder__text", "done", "day"
    )
    for posting, text, done, day in made:
        if day is not None:
            text += f" (next on {postings[0].campaign.calendar.write(day)})"
        yield Line(posting, f"Reminder: {text}" if done else f"Still to come: {text}")
