"""Pacts: two domains become allies, or stop being so."""

from collections.abc import Iterator, Sequence

from django.db.models import Q

from campaign.display.words import within
from campaign.ledger.effects import Effect, Key, Sets, on_the_rosters
from campaign.ledger.records import Line, Subject, held_by, kept_to
from campaign.models import Alliance, Domain, Pact, Posting

NAMES: tuple[str, ...] = ("alliance__first__name", "alliance__second__name")


def stamp(records: Sequence[Pact]) -> None:
    """An alliance's domains never change."""


def apply(posting: Posting, records: Sequence[Pact]) -> None:
    for holds in {each.holds for each in records}:
        pks = [each.alliance_id for each in records if each.holds == holds]
        Alliance.objects.filter(pk__in=pks).update(holds=holds)


def effects(record: Pact) -> Iterator[Effect]:
    yield Sets(Key(Alliance, record.alliance_id, "holds"), not record.holds, record.holds)
    yield from on_the_rosters(Domain, record.alliance.first_id, record.alliance.second_id)


def setting(key: Key, was: bool, now: bool) -> Pact:
    return Pact(alliance_id=key.pk, holds=now)


def about(subject: Subject) -> Q | None:
    if not isinstance(subject, Domain):
        return None
    return Q(alliance__first=subject) | Q(alliance__second=subject)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = kept_to(Pact, about(subject) if subject else Q())
    for posting, first, second, holds in held_by(made, postings, *NAMES, "holds"):
        yield Line(
            posting, f"{first} and {within(second)} are {'' if holds else 'no longer '}allies"
        )
