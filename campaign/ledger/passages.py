"""Passages: the campaign's present day changes."""

from collections.abc import Callable, Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q

from campaign.ledger import message_days
from campaign.ledger.effects import Effect, Key, replaces, today
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Campaign, Passage, Posting

NAMES: tuple[str, ...] = ()
# Each is called once the day has changed. Battles live a layer above, and add theirs.
FOLLOWERS: list[Callable[[Campaign], None]] = []


def stamp(records: Sequence[Passage]) -> None:
    """They already have both days."""


def apply(posting: Posting, records: Sequence[Passage]) -> None:
    for each in records:
        if not Campaign.objects.filter(pk=posting.campaign_id, day=each.was).update(day=each.day):
            raise ValidationError("The date has changed since.")
        if posting.reverses_id:
            _redate(posting, each.was, each.day)
            message_days.redate(posting.original, each.was, each.day)
        posting.campaign.day = each.day
        for follow in FOLLOWERS:
            follow(posting.campaign)


def _redate(turning: Posting, was: int, today: int) -> None:
    """What was done after that time passed has the day that it would have had."""
    passage = turning.original
    since = passage.campaign.postings.filter(pk__gte=passage.pk)
    # A taking back has the day of its change, and lines set apart that of their own time.
    earlier: set[int] = set()
    linked = since.exclude(reverses=None, part_of=None).order_by("pk")
    for pk, reverses, whole in linked.values_list("pk", "reverses", "part_of"):
        if (its := reverses or whole or pk) < passage.pk or its in earlier:
            earlier.add(pk)
    since = since.exclude(pk__in=earlier)
    since.filter(Q(day=was) | Q(day__gt=today), battle="", passages=None).update(day=today)
    # Nor may the passage itself, or what is taken back with it, stay at the head of History.
    since.filter(Q(pk__in=[passage.pk, turning.pk]) | Q(day__gt=today, day__lte=was)).update(
        day=today
    )
    passage.campaign.sessions.filter(day__gt=today, day__lte=was).update(day=today)


def effects(record: Passage) -> list[Effect]:
    return replaces(today(record.posting), record.was, record.day)


def setting(key: Key, was: int, now: int) -> Passage:
    return Passage(was=was, day=now)


def about(subject: Subject) -> None:
    return None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = held_by(None if subject else Passage.objects.all(), postings, "was", "day")
    for posting, was, day in made:
        calendar = postings[0].campaign.calendar
        yield Line(posting, f"From {calendar.write(was, day)} to {calendar.write(day)}")
