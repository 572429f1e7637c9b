"""Appointments: an army gets another commander."""

from collections.abc import Iterator, Sequence

from django.db.models import F, Q, QuerySet

from campaign.display.words import within
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Appointment, Army, Posting

NAMES: tuple[str, ...] = ("army__name", "commander__name")


def stamp(records: Sequence[Appointment]) -> None:
    """They already name both commanders."""


def apply(posting: Posting, records: Sequence[Appointment]) -> None:
    armies = [Army(pk=each.army_id, commander_id=each.commander_id) for each in records]
    Army.objects.bulk_update(armies, ["commander"], batch_size=100)


def opposites(posting: Posting) -> list[Appointment]:
    """One who has been appointed since stays."""
    standing = Q(commander=F("army__commander")) | Q(commander=None, army__commander=None)
    return [
        Appointment(army_id=each.army_id, was_id=each.commander_id, commander_id=each.was_id)
        for each in posting.appointments.filter(standing).order_by("pk")
    ]


def about(subject: Subject) -> QuerySet[Appointment] | None:
    return Appointment.objects.filter(army=subject) if isinstance(subject, Army) else None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = about(subject) if subject else Appointment.objects.all()
    for posting, army, commander in held_by(made, postings, *NAMES):
        yield Line(posting, f"{commander or 'Nobody'} leads {within(army)}")
