"""Posting. What each kind of record does is in its own module."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, TypeVar, cast

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, OuterRef, Subquery

from campaign.display.words import shortened
from campaign.ledger import past
from campaign.ledger.kinds import KINDS
from campaign.ledger.settling import settle
from campaign.models import Assignment, Campaign, Defection, Entry, GameSession, Merger, Posting
from campaign.models.campaigns import new_token
from campaign.models.ledger import MAX_REASON, LedgerRecord

T = TypeVar("T")
_TRIES = 20
_held: ContextVar[int | None] = ContextVar("locked campaign", default=None)


@contextmanager
def locked(campaign: Campaign) -> Iterator[None]:
    """Every change to a campaign is made in here: one at a time, and all or nothing.

    To go on after a refusal inside another `locked`, put a `transaction.atomic` round it.
    """
    with transaction.atomic(savepoint=_held.get() != campaign.pk):
        row = Campaign.objects.filter(pk=campaign.pk)
        if _held.get() != campaign.pk and not row.update(updates=F("updates") + 1):
            raise Campaign.DoesNotExist
        outer = _held.set(campaign.pk)
        try:
            yield
        finally:
            _held.reset(outer)


def at_one_moment(campaign: Campaign, read: Callable[[Campaign], T]) -> T:
    """Every change raises `updates`, so rows read while it stood still are of one moment.

    The campaign's lock would hold up play, and could not be taken on a full disk.
    """
    for _ in range(_TRIES):
        now = Campaign.objects.get(pk=campaign.pk)
        found = read(now)
        if Campaign.objects.filter(pk=now.pk, updates=now.updates).exists():
            return found
    raise ValidationError("The campaign kept changing while it was being read. Try again.")


def post(
    campaign: Campaign,
    kind: str,
    records: Sequence[LedgerRecord],
    *,
    reason: str = "",
    battle: str = "",
    session: int | Literal["current"] | None = "current",
    day: int | Literal["today"] | None = "today",
    key: str = "",
    reverses: Posting | None = None,
) -> Posting:
    """Post all of it or none."""
    with locked(campaign):
        if session == "current" or day == "today":
            latest = GameSession.objects.filter(campaign=OuterRef("pk")).values("pk")[:1]
            now = (
                Campaign.objects.annotate(session=Subquery(latest))
                .values_list("session", "day")
                .get(pk=campaign.pk)
            )
            session = now[0] if session == "current" else session
            day = now[1] if day == "today" else day
        posting = campaign.postings.create(
            key=key or new_token(),
            kind=kind,
            reason=shortened(reason, MAX_REASON),
            session_id=cast(int | None, session),
            day=day,
            battle=battle,
            reverses=reverses,
            stands=reverses is None,
        )
        for record in records:
            record.posting = posting
        by_model = {m: own for m in KINDS if (own := [r for r in records if type(r) is m])}
        for model, own in by_model.items():
            KINDS[model].stamp(own)
            model._default_manager.bulk_create(own)
        for model, own in by_model.items():
            KINDS[model].apply(posting, own)
        past.note(posting, by_model)
        _settle(posting, records)
        return posting


def _settle(posting: Posting, records: Sequence[LedgerRecord]) -> None:
    units: set[int | None] = set()
    for each in records:
        if isinstance(each, Merger):
            units |= {each.unit_id, each.was_id}
        elif isinstance(each, Entry | Assignment) or getattr(each, "field", "") == "archived":
            units.add(getattr(each, "unit_id", None))
    former = {each.army_id: each.giver_id for each in records if isinstance(each, Defection)}
    if touched := [pk for pk in units if pk]:
        settle(posting, touched, former)
