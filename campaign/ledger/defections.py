"""Defections: an army passes from one domain to another."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Army, Defection, Domain, Posting

NAMES: tuple[str, ...] = ("army__name", "giver__name", "taker__name")


def stamp(records: Sequence[Defection]) -> None:
    """They already name both domains."""


def apply(posting: Posting, records: Sequence[Defection]) -> None:
    for each in records:
        if each.taker.archived:
            raise ValidationError(f"{each.taker} is archived. Restore it first.")
        if not Army.objects.filter(pk=each.army_id, domain=each.giver_id).update(domain=each.taker):
            raise ValidationError(f"{each.army} has changed domain since. Take that back first.")


def opposites(posting: Posting) -> list[Defection]:
    return [
        Defection(army_id=d.army_id, giver_id=d.taker_id, taker_id=d.giver_id)
        for d in posting.defections.all()
    ]


def about(subject: Subject) -> QuerySet[Defection] | None:
    if isinstance(subject, Domain):
        return Defection.objects.filter(Q(giver=subject) | Q(taker=subject))
    return Defection.objects.filter(army=subject) if isinstance(subject, Army) else None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = held_by(Defection.objects.all(), postings, *NAMES)
    for posting, army, giver, taker in made:
        yield Line(posting, f"{army} passes from {giver} to {taker}")
