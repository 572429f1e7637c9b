"""Letting time pass, as one posting."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import takewhile

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from campaign import ledger
from campaign.display.calendar import MAX_DAY
from campaign.display.words import counted
from campaign.ledger.moves import positions
from campaign.ledger.payments import payment
from campaign.ledger.wounded import batches
from campaign.models import Army, Campaign, Domain, Entry, Move, Passage, Posting, Recall, Reminder
from campaign.models.ledger import LedgerRecord
from campaign.places import marches
from campaign.position import Position
from campaign.roster.purses import paydays, purses
from campaign.time.due import Due, Marcher, Situation, falls_due

MAX_SPAN = 1000  # days at once


def situation(campaign: Campaign, days: int, money: bool = True) -> Situation:
    """With the paydays of so many days to come. Money is left out where it is not wanted."""
    today = campaign.today
    coming = list(takewhile(lambda day: day <= today + days, paydays(campaign))) if money else []
    keeping = Domain.objects.filter(campaign=campaign, archived=False, purse=True).order_by("pk")
    return Situation(
        today,
        [Marcher(pk, domain, Position(*at)) for pk, domain, *at in _placed(campaign)],
        batches(campaign, unit__army__archived=False),
        purses(campaign, list(keeping.values_list("pk", flat=True))) if coming else {},
        coming,
        dict(_reminders(campaign)),
    )


def _placed(campaign: Campaign) -> QuerySet:
    armies = Army.objects.filter(campaign=campaign, archived=False).order_by("pk")
    placed = armies.exclude(place=None, destination=None)
    return placed.values_list("pk", "domain", *Position._fields)


def _reminders(campaign: Campaign) -> QuerySet:
    return Reminder.objects.filter(campaign=campaign, done=False).values_list("pk", "day")


def days_to_the_next_thing(campaign: Campaign) -> int | None:
    now = situation(campaign, MAX_SPAN)
    lines = falls_due(now._replace(paydays=now.paydays[:1]), now.today + MAX_SPAN)
    return lines[0].day - now.today if lines else None


def let_time_pass(
    campaign: Campaign, start: int, end: int, lines: Sequence[Due], reason: str = ""
) -> Posting:
    """`lines` are those that the referee kept, as they were changed."""
    with ledger.locked(campaign):
        if marches.today(campaign) != start:
            raise ValidationError(
                f"It is already {campaign.calendar.write(campaign.day)}, so no more time passed."
            )
        if not start < end < MAX_DAY:
            raise ValidationError("Time goes only forwards, and not so far.")
        records = [Passage(was=start, day=end), *_records(lines, end)]
        return ledger.post(
            campaign, "time", records, day=end, reason=reason or counted(end - start, "day")
        )


def _records(lines: Sequence[Due], end: int) -> Iterable[LedgerRecord]:
    armies = positions([line.subject for line in lines if line.kind == "arrival"])
    for day, kind, subject, amount, *_ in lines:
        match kind:
            case "arrival":
                was = armies[subject]
                if day <= end:
                    yield Move.between(subject, was, Position(was.destination_id), day)
                else:  # put off to a later day
                    yield Move.between(
                        subject, was, was._replace(length=was.length + day - (was.arrives or 0))
                    )
            case "recovery" if amount:
                yield Entry(unit_id=subject, heads=int(amount), wounded=-int(amount))
            case "wages" | "income" if amount:
                yield payment(subject, Fraction(-amount if kind == "wages" else amount), kind, day)
            case "reminder":
                yield Recall(reminder_id=subject, done=True)
