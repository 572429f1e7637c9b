"""Appointments: an army gets another commander."""

from collections.abc import Iterator, Sequence

from django.db.models import Q

from campaign.display.words import within
from campaign.ledger.effects import Effect, Key, Needs, Sets, on_the_rosters
from campaign.ledger.past import army_name
from campaign.ledger.records import Line, Subject, held_by, its_own, kept_to
from campaign.models import Appointment, Army, Character, Posting, Unit

NAMES: tuple[str, ...] = ("army__name", "commander__name", "was__name")


def stamp(records: Sequence[Appointment]) -> None:
    """They already name both commanders."""


def apply(posting: Posting, records: Sequence[Appointment]) -> None:
    armies = [Army(pk=each.army_id, commander_id=each.commander_id) for each in records]
    Army.objects.bulk_update(armies, ["commander"], batch_size=100)


def effects(record: Appointment) -> Iterator[Effect]:
    key = Key(Army, record.army_id, "commander_id")
    yield Sets(key, record.was_id, record.commander_id)
    yield from on_the_rosters(Army, record.army_id)
    if leader := record.commander_id:
        yield from on_the_rosters(Character, leader)
        yield from (Needs(Key(Character, leader, field)) for field in ("army_id", "fate"))
    else:
        yield Needs(key)  # it was that one who left the post


def setting(key: Key, was: int | None, now: int | None) -> Appointment:
    return Appointment(army_id=key.pk, was_id=was, commander_id=now)


def about(subject: Subject) -> Q | None:
    return None if isinstance(subject, Unit) else its_own(subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = kept_to(Appointment, about(subject) if subject else Q())
    for posting, army, commander, was in held_by(made, postings, army_name(), *NAMES[1:]):
        if commander:
            instead = f", in place of {within(was)}" if was else ""
            yield Line(posting, f"{commander} leads {within(army)}{instead}")
        else:
            yield Line(posting, f"{was or 'Its commander'} no longer leads {within(army)}")
