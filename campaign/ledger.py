"""The one way in which headcounts, fates and holdings change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Sum

from campaign.models import Campaign, Character, Entry, Fate, Handover, Holding, Posting, Unit
from campaign.models.campaigns import new_token
from campaign.models.ledger import MAX_REASON
from campaign.words import counted, shortened
from rules.values import MAX_HEADS

# A unit that these leave empty has no more part to play; one wiped out in battle stays listed.
_RETIRING = ("disband", "merge", "transfer", "split", "reversal")


@contextmanager
def locked(campaign: Campaign) -> Iterator[None]:
    """One change to a campaign at a time. SQLite's write lock does the same job."""
    with transaction.atomic():
        Campaign.objects.select_for_update(no_key=True).values("pk").get(pk=campaign.pk)
        yield


def post(
    campaign: Campaign,
    kind: str,
    entries: Sequence[Entry] = (),
    *,
    key: str = "",
    reason: str = "",
    fates: Sequence[Fate] = (),
    handovers: Sequence[Handover] = (),
    battle: str = "",
    reverses: Posting | None = None,
) -> Posting:
    """Post all of it or none. A key that was posted before changes nothing."""
    with locked(campaign):
        posting, new = campaign.postings.get_or_create(
            key=key or new_token(),
            defaults={
                "kind": kind,
                "reason": shortened(reason, MAX_REASON),
                "session": campaign.sessions.first(),
                "battle": battle,
                "reverses": reverses,
            },
        )
        if not new:
            return posting
        for rows in (entries, fates, handovers):
            for row in rows:
                row.posting = posting
        Entry.objects.bulk_create(entries)
        Fate.objects.bulk_create(fates)
        Handover.objects.bulk_create(handovers)
        _check_units(posting)
        if any(entry.captives_id for entry in entries):
            _check_captives(posting)
        for fate in fates:
            _befall(fate)
        for handover in handovers:
            _hand_over(handover)
        return posting


def reverse(posting: Posting, reason: str = "") -> Posting:
    if posting.reverses_id:
        raise ValidationError("This is itself a taking back. Make the change again instead.")
    entries = [
        Entry(unit_id=e.unit_id, captives_id=e.captives_id, heads=-e.heads, wounded=-e.wounded)
        for e in posting.entries.order_by("pk")
    ]
    fates = [
        Fate(
            character=fate.character,
            was=fate.status,
            was_held_by_id=fate.captor_id,
            status=fate.was,
            captor_id=fate.was_held_by_id,
        )
        for fate in posting.fates.select_related("character")
    ]
    handovers = [
        Handover(holding=h.holding, giver_id=h.taker_id, taker_id=h.giver_id)
        for h in posting.handovers.select_related("holding")
    ]
    return post(
        posting.campaign,
        "reversal",
        entries,
        key=f"back:{posting.key}",
        reason=reason or posting.reason or str(posting),
        fates=fates,
        handovers=handovers,
        battle=posting.battle,
        reverses=posting,
    )


def _check_units(posting: Posting) -> None:
    touched = Entry.objects.filter(unit__in=posting.entries.values("unit"))
    totals = touched.values_list("unit", "unit__archived").annotate(Sum("heads"), Sum("wounded"))
    flip: dict[bool, list[int]] = {True: [], False: []}
    for pk, archived, heads, wounded in totals:
        if min(heads, wounded) < 0 or heads + wounded > MAX_HEADS:
            raise ValidationError(_refusal(posting, Unit.objects.get(pk=pk), heads, wounded))
        if archived and (heads or wounded):
            flip[False].append(pk)
        elif not (heads or wounded) and posting.kind in _RETIRING:
            flip[True].append(pk)
    for archived, units in flip.items():
        Unit.objects.filter(pk__in=units).update(archived=archived)


def _refusal(posting: Posting, unit: Unit, heads: int, wounded: int) -> str:
    name = f"{unit} ({unit.army})"
    if min(heads, wounded) >= 0:
        return f"{name} would pass {MAX_HEADS:,} heads, the most that a unit can have."
    column, nouns = ("heads", ("head",)) if heads < 0 else ("wounded", ("wounded", "wounded"))
    has = sum(unit.entries.exclude(posting=posting).values_list(column, flat=True))
    return f"{name} has {counted(has, *nouns)}, which is too few for that."


def _check_captives(posting: Posting) -> None:
    touched = Entry.objects.filter(captives__in=posting.entries.values("captives"))
    if touched.values("captives").annotate(left=Sum("heads")).filter(left__lt=0).exists():
        raise ValidationError("Fewer captives are held than that needs. Some have gone since.")


def _befall(fate: Fate) -> None:
    changes: dict[str, object] = {"status": fate.status or "free", "captor": fate.captor_id}
    if not (fate.was and fate.status):
        changes["archived"] = not fate.status
    as_expected = Character.objects.filter(
        pk=fate.character_id, status=fate.was or "free", captor=fate.was_held_by_id
    )
    if not as_expected.update(**changes):
        raise ValidationError(
            f"The fate of {fate.character} has changed since. Take that back first."
        )


def _hand_over(handover: Handover) -> None:
    held = Holding.objects.filter(pk=handover.holding_id, domain=handover.giver_id)
    if not held.update(domain=handover.taker_id):
        raise ValidationError(f"{handover.holding} has changed hands since.")


def fate_of(character: Character, status: str, captor_id: int | None = None) -> Fate:
    """A change from the character's present standing."""
    return Fate(
        character=character,
        was=character.status,
        was_held_by_id=character.captor_id,
        status=status,
        captor_id=captor_id if status == "captive" else None,
    )
