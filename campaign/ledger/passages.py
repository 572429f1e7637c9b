"""Passages: the campaign's present day changes."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError

from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Campaign, Move, Passage, Posting

NAMES: tuple[str, ...] = ()


def stamp(records: Sequence[Passage]) -> None:
    """They already have both days."""


def apply(posting: Posting, records: Sequence[Passage]) -> None:
    for each in records:
        if not Campaign.objects.filter(pk=posting.campaign_id, day=each.was).update(day=each.day):
            raise ValidationError("The date has changed since. Take that back first.")
        if each.day < each.was:
            _check_no_marches_since(posting)
        posting.campaign.day = each.day


def _check_no_marches_since(reversal: Posting) -> None:
    """Setting out, halting and turning all count from the day, which would no longer have come."""
    later = Move.objects.filter(
        posting__campaign=reversal.campaign_id,
        posting__gt=reversal.reverses_id,
        posting__reversal=None,
    ).exclude(posting__kind="reversal")
    if army := later.exclude(destination=None).values_list("army__name", flat=True).last():
        raise ValidationError(f"{army} has moved since. Take that back first.")


def opposites(posting: Posting) -> list[Passage]:
    return [Passage(was=each.day, day=each.was) for each in posting.passages.all()]


def about(subject: Subject) -> None:
    return None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = held_by(None if subject else Passage.objects.all(), postings, "was", "day")
    for posting, was, day in made:
        calendar = postings[0].campaign.calendar
        yield Line(posting, f"From {calendar.write(was, day)} to {calendar.write(day)}")
