"""Reminder ticks: one of the referee's reminders comes up."""

from collections.abc import Iterator, Sequence

from campaign.ledger.effects import Effect, Key, Sets
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Posting, Reminder, ReminderTick

NAMES: tuple[str, ...] = ("reminder__text",)


def stamp(records: Sequence[ReminderTick]) -> None:
    """A reminder that has come up cannot be edited."""


def apply(posting: Posting, records: Sequence[ReminderTick]) -> None:
    for done in {each.done for each in records}:
        pks = [each.reminder_id for each in records if each.done == done]
        Reminder.objects.filter(pk__in=pks).update(done=done)


def effects(record: ReminderTick) -> list[Effect]:
    return [Sets(Key(Reminder, record.reminder_id, "done"), not record.done, record.done)]


def setting(key: Key, was: bool, now: bool) -> ReminderTick:
    return ReminderTick(reminder_id=key.pk, done=now)


def about(subject: Subject) -> None:
    return None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = held_by(
        None if subject else ReminderTick.objects.all(), postings, "reminder__text", "done"
    )
    for posting, text, done in made:
        yield Line(posting, f"Reminder: {text}" if done else f"Still to come: {text}")
