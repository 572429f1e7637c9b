"""Entries: changes in the numbers of a unit, or of a band of captives."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet, Sum

from campaign.display.words import change_in_words
from campaign.fields.table import UNIT_FIELDS
from campaign.ledger.effects import EVERY_CELL, Adds, Effect, Key, Needs, on_the_rosters
from campaign.ledger.entry_lines import line_of
from campaign.ledger.pairing import ROW_COLUMNS, Row, paired
from campaign.ledger.past import army_name
from campaign.ledger.records import Line, Subject, its_own
from campaign.models import Army, Captives, Domain, Entry, Posting, Unit, UnitType

NAMES: tuple[str, ...] = (
    "name",
    "unit__name",
    "army__name",
    "type__name",
    "domain__name",
    "captives__type",
)
COLUMNS = ("heads", "wounded")
_BIG = ("muster", "revise", "archive", "restore", "time", "reversal")  # kinds of posting


def stamp(records: Sequence[Entry]) -> None:
    units = Unit.objects.filter(pk__in=[entry.unit_id for entry in records if entry.unit_id])
    now = {
        row[0]: row[1:] for row in units.values_list("pk", "name", "type", "army", "army__domain")
    }
    for entry in records:
        if entry.unit_id:
            if entry.unit_id not in now:
                raise Unit.DoesNotExist
            entry.name, entry.type_id, entry.army_id, entry.domain_id = now[entry.unit_id]


def apply(posting: Posting, records: Sequence[Entry]) -> None:
    """A headcount is their sum. `settling.py` checks those of units."""
    bands = Entry.objects.filter(captives__in=[e.captives_id for e in records if e.captives_id])
    if bands.values("captives").annotate(left=Sum("heads")).filter(left__lt=0).exists():
        raise ValidationError("Fewer captives are held than that needs. Some have gone since.")


def effects(record: Entry) -> Iterator[Effect]:
    if record.derived:
        return
    model, pk = (Unit, record.unit_id) if record.unit_id else (Captives, record.captives_id or 0)
    for column in COLUMNS:
        if amount := getattr(record, column):
            yield Adds(Key(model, pk, column), amount)
    yield from on_the_rosters(Unit, record.unit_id)
    if record.captives and record.heads > 0:
        yield from on_the_rosters(Domain, record.captives.captor_id)
    mustered = record.posting.kind == "muster" or not record.posting.battle
    if record.heads >= 0 and mustered:  # it may be a new unit's first
        yield from on_the_rosters(Army, record.army_id)
        yield from on_the_rosters(UnitType, record.type_id)
    if record.source_id:  # a part takes after its unit
        inherited = (name for name, field in UNIT_FIELDS.items() if field.inherited)
        for name in ("army_id", "type_id", *inherited, EVERY_CELL):
            if name != "name" or record.posting.kind != "split":
                yield Needs(Key(Unit, record.source_id, name))


def repeated(record: Entry, sign: int) -> Entry | None:
    if record.derived:
        return None
    return Entry(
        unit_id=record.unit_id,
        captives_id=record.captives_id,
        heads=sign * record.heads,
        wounded=sign * record.wounded,
        due=record.due,
        source_id=record.source_id,
    )


def about(subject: Subject) -> Q:
    return its_own(subject)


def _told(big: set[int], small: set[int], subject: Subject | None) -> QuerySet:
    """Big postings keep to the subject and the other ends of moves; small ones show all."""
    wanted = Q(posting__in=small)
    if subject and big:
        moved = Entry.objects.filter(posting__in=big, source__isnull=False)
        own = about(subject) | Q(source__isnull=False) | Q(unit__in=moved.values("source"))
        if isinstance(subject, Unit):
            own |= Q(captives__unit=subject)
        wanted |= Q(posting__in=big) & own
    captives = "captives__type", "captives__captor__name"
    columns = *ROW_COLUMNS[:-1], army_name(), *captives
    return Entry.objects.filter(wanted).order_by("pk").values_list(*columns)


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    kinds = {posting.pk: posting.kind for posting in postings}
    big = {p.pk for p in postings if subject and (p.battle or p.kind in _BIG)}
    rows = [(Row._make(r[:-2]), r[-2], r[-1]) for r in _told(big, kinds.keys() - big, subject)]
    for event in paired(row for row, *_ in rows if row.unit):
        if event.row.posting not in big or (subject and event.touches(subject)):
            yield line_of(event, kinds[event.row.posting], subject)
    for row, troop_type, captor in rows:
        if not row.unit:
            held = f"held captive by {captor}" if captor else "held captive"
            yield Line(row.posting, f"{change_in_words(row.heads, 0, troop_type, '')} {held}")
