"""Defections: an army passes from one domain to another."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q

from campaign.display.words import within
from campaign.ledger.effects import Effect, Key, Sets, on_the_rosters
from campaign.ledger.past import army_name
from campaign.ledger.records import Line, Subject, held_by, kept_to
from campaign.models import Army, Defection, Domain, Posting

NAMES: tuple[str, ...] = ("army__name", "giver__name", "taker__name")


def stamp(records: Sequence[Defection]) -> None:
    """They already name both domains."""


def apply(posting: Posting, records: Sequence[Defection]) -> None:
    for each in records:
        if not Army.objects.filter(pk=each.army_id, domain=each.giver_id).update(
            domain=each.taker_id
        ):
            raise ValidationError(f"{each.army} has changed domain since.")


def effects(record: Defection) -> Iterator[Effect]:
    yield Sets(Key(Army, record.army_id, "domain_id"), record.giver_id, record.taker_id)
    yield from on_the_rosters(Army, record.army_id)
    yield from on_the_rosters(Domain, record.taker_id)


def setting(key: Key, was: int, now: int) -> Defection:
    return Defection(army_id=key.pk, giver_id=was, taker_id=now)


def about(subject: Subject) -> Q | None:
    if isinstance(subject, Domain):
        return Q(giver=subject) | Q(taker=subject)
    return Q(army=subject) if isinstance(subject, Army) else None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = kept_to(Defection, about(subject) if subject else Q())
    for posting, army, giver, taker in held_by(made, postings, army_name(), *NAMES[1:]):
        yield Line(posting, f"{army} passes from {within(giver)} to {within(taker)}")
