"""Hand-overs: a place passes from one domain to another."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q

from campaign.display.words import within
from campaign.ledger.effects import Effect, Key, Needs, Sets, on_the_rosters
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Domain, Handover, Place, Posting, Unit

NAMES: tuple[str, ...] = ("place__name", "giver__name", "taker__name")


def stamp(records: Sequence[Handover]) -> None:
    """They already name both domains."""


def apply(posting: Posting, records: Sequence[Handover]) -> None:
    for handover in records:
        held = Place.objects.filter(pk=handover.place_id, domain=handover.giver_id)
        if not held.update(domain=handover.taker_id):
            raise ValidationError(f"{handover.place} has changed hands since.")


def effects(record: Handover) -> Iterator[Effect]:
    key = Key(Place, record.place_id, "domain_id")
    yield Sets(key, record.giver_id, record.taker_id)
    if record.posting.battle:  # a correction may give it back to whoever it was taken from
        yield Needs(key)
    yield from on_the_rosters(Place, record.place_id)
    yield from on_the_rosters(Domain, record.taker_id)


def setting(key: Key, was: int | None, now: int | None) -> Handover:
    return Handover(place_id=key.pk, giver_id=was, taker_id=now)


def about(subject: Subject) -> Q | None:
    return Q(giver=subject) | Q(taker=subject) if isinstance(subject, Domain) else None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    if not isinstance(subject, Unit):
        for posting, place, *ends in held_by(Handover.objects.all(), postings, *NAMES):
            giver, taker = (within(end or "nobody") for end in ends)
            yield Line(posting, f"{place} passes from {giver} to {taker}")
