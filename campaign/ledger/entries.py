"""Entries: changes in the numbers of a unit, or of a band of captives."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet, Sum

from campaign.display.words import change_in_words, counted
from campaign.ledger.engagements import check_free_to_move
from campaign.ledger.records import Line, Subject
from campaign.ledger.strength import MOVES, successors
from campaign.models import Army, Entry, Posting, Unit
from rules.values import MAX_HEADS

NAMES: tuple[str, ...] = (
    "unit__name",
    "unit__army__name",
    "type__name",
    "domain__name",
    "captives__type",
)
# A unit that these leave empty has no more part to play; one wiped out in battle stays listed.
_RETIRING = (*MOVES, "disband", "archive", "reversal")


def stamp(records: Sequence[Entry]) -> None:
    units = Unit.objects.filter(pk__in=[entry.unit_id for entry in records if entry.unit_id])
    now = {pk: its for pk, *its in units.values_list("pk", "type", "army__domain")}
    for entry in records:
        if entry.unit_id:
            if entry.unit_id not in now:
                raise Unit.DoesNotExist
            entry.type_id, entry.domain_id = now[entry.unit_id]


def apply(posting: Posting, records: Sequence[Entry]) -> None:
    # The entry that arrives names the source. Taken back, it is the one that leaves.
    leaving = {
        e.source_id if e.heads > 0 else e.unit_id for e in records if e.source_id and e.heads
    }
    if "archive" in (posting.kind, posting.reverses and posting.reverses.kind):
        leaving |= {entry.unit_id for entry in records if entry.heads < 0}
    check_free_to_move(posting.campaign_id, [pk for pk in leaving if pk])
    _check_units(posting, {e.unit_id for e in records if e.heads + e.wounded > 0})
    if any(entry.captives_id for entry in records):
        _check_captives(posting)


def opposites(posting: Posting) -> list[Entry]:
    # A battle's losses follow a unit that has since been moved whole.
    went: Mapping[Any, int] = successors(posting.campaign_id) if posting.battle else {}
    entries = posting.entries.order_by("pk")
    if posting.kind == "revise":
        # One that it archived may have been restored by itself, and so have its heads already.
        later = Entry.objects.filter(posting__gt=posting, posting__kind="restore")
        restored = later.filter(posting__reversal=None).values("unit")
        archived = posting.amendments.filter(field="archived", unit__in=restored).exclude(now="")
        entries = entries.exclude(unit__in=archived.values("unit"))
    return [
        Entry(
            unit_id=went.get(e.unit_id, e.unit_id),
            captives_id=e.captives_id,
            heads=-e.heads,
            wounded=-e.wounded,
            due=e.due,
            source_id=e.source_id,
        )
        for e in entries
    ]


def about(subject: Subject) -> QuerySet[Entry]:
    if isinstance(subject, Unit):
        return Entry.objects.filter(unit=subject)
    if isinstance(subject, Army):
        return Entry.objects.filter(unit__army=subject)
    return Entry.objects.filter(domain=subject)


def _told(big: set[int], small: set[int], subject: Subject | None) -> QuerySet:
    """Big postings keep to the subject; small ones show where heads went."""
    wanted = Q(posting__in=small)
    if subject:
        wanted |= Q(pk__in=about(subject).filter(posting__in=big).values("pk"))
    if isinstance(subject, Unit):
        wanted |= Q(posting__in=big, captives__unit=subject)
    return (
        Entry.objects.filter(wanted)
        .order_by("pk")
        .values_list(
            *("posting", "heads", "wounded", "unit", "type__name", "unit__name"),
            *("unit__army__name", "captives__type", "captives__captor__name"),
        )
    )


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    kinds = "muster", "revise", "archive", "time", "reversal"
    big = {p.pk for p in postings if subject and (p.battle or p.kind in kinds)}
    rows = _told(big, {p.pk for p in postings} - big, subject)
    for posting, heads, wounded, unit, type_name, name, army, captives, captor in rows:
        if unit:
            yield Line(posting, change_in_words(heads, wounded, type_name, name), unit, army)
        else:
            held = f"held captive by {captor}" if captor else "held captive"
            yield Line(posting, f"{change_in_words(heads, 0, captives, '')} {held}")


def _check_units(posting: Posting, gaining: set[int | None]) -> None:
    touched = Entry.objects.filter(unit__in=posting.entries.values("unit"))
    units = touched.values_list("unit", "unit__archived", "unit__army__archived")
    flip: dict[bool, list[int]] = {True: [], False: []}
    for pk, archived, army_archived, heads, wounded in units.annotate(Sum("heads"), Sum("wounded")):
        if army_archived and pk in gaining:
            raise ValidationError(f"{Unit.objects.get(pk=pk).army} is archived. Restore it first.")
        if min(heads, wounded) < 0 or heads + wounded > MAX_HEADS:
            raise ValidationError(_refusal(posting, Unit.objects.get(pk=pk), heads, wounded))
        if archived and (heads or wounded):
            flip[False].append(pk)
        elif not (heads or wounded) and posting.kind in _RETIRING:
            flip[True].append(pk)
    for archived, pks in flip.items():
        Unit.objects.filter(pk__in=pks).update(archived=archived)


def _refusal(posting: Posting, unit: Unit, heads: int, wounded: int) -> str:
    name = f"{unit} ({unit.army})"
    if min(heads, wounded) >= 0:
        return f"{name} would pass {MAX_HEADS:,} heads, the most that a unit can have."
    column, nouns = ("heads", ("head",)) if heads < 0 else ("wounded", ("wounded", "wounded"))
    has = sum(unit.entries.exclude(posting=posting).values_list(column, flat=True))
    refusal = f"{name} has {counted(has, *nouns)}, which is too few for that."
    if not posting.reverses_id:
        return refusal
    since = unit.entries.filter(
        posting__gt=posting.reverses_id, posting__reversal=None, **{f"{column}__lt": 0}
    )
    last = since.exclude(posting=posting).select_related("posting").order_by("pk").last()
    if last is None:
        return refusal
    return f"{refusal} First take back “{last.posting}” in History, or put it right in the grid."


def _check_captives(posting: Posting) -> None:
    touched = Entry.objects.filter(captives__in=posting.entries.values("captives"))
    if touched.values("captives").annotate(left=Sum("heads")).filter(left__lt=0).exists():
        raise ValidationError("Fewer captives are held than that needs. Some have gone since.")
