"""Posting and reversing. What each kind of record does is in its own module."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from campaign.display.words import shortened
from campaign.ledger.kinds import KINDS
from campaign.models import Campaign, Posting
from campaign.models.campaigns import new_token
from campaign.models.ledger import MAX_REASON, LedgerRecord

T = TypeVar("T")


_held: ContextVar[int | None] = ContextVar("locked campaign", default=None)


@contextmanager
def locked(campaign: Campaign) -> Iterator[None]:
    """Every change to a campaign is made in here: one at a time, and all or nothing."""
    with transaction.atomic():
        row = Campaign.objects.filter(pk=campaign.pk)
        if _held.get() != campaign.pk and not row.update(updates=F("updates") + 1):
            raise Campaign.DoesNotExist
        outer = _held.set(campaign.pk)
        try:
            yield
        finally:
            _held.reset(outer)


def once(campaign: Campaign, key: str, change: Callable[[], T]) -> T | None:
    """Make a change that posts under this key, unless it has been made."""
    with locked(campaign):
        return None if campaign.postings.filter(key=key).exists() else change()


def post(
    campaign: Campaign,
    kind: str,
    records: Sequence[LedgerRecord],
    *,
    key: str = "",
    reason: str = "",
    battle: str = "",
    reverses: Posting | None = None,
) -> Posting:
    """Post all of it or none."""
    with locked(campaign):
        posting = campaign.postings.create(
            key=key or new_token(),
            kind=kind,
            reason=shortened(reason, MAX_REASON),
            session=campaign.sessions.first(),
            battle=battle,
            reverses=reverses,
        )
        for record in records:
            record.posting = posting
        for model, record_kind in KINDS.items():
            if own := [record for record in records if type(record) is model]:
                model._default_manager.bulk_create(own)
                record_kind.apply(posting, own)
        return posting


def reverse(posting: Posting, reason: str = "") -> None:
    if posting.reverses_id:
        raise ValidationError("This is itself a taking back. Make the change again instead.")
    key = f"back:{posting.key}"

    def post_opposites() -> Posting:
        return post(
            posting.campaign,
            "reversal",
            [record for kind in KINDS.values() for record in kind.opposites(posting)],
            key=key,
            reason=reason or posting.reason or str(posting),
            battle=posting.battle,
            reverses=posting,
        )

    once(posting.campaign, key, post_opposites)
