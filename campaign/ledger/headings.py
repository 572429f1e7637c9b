"""What History calls a posting, and what its filter finds it under.

The grid, the panels and imports post everything as "revise". That is called by what its records do.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

from django.db.models import (
    Case,
    CharField,
    Exists,
    Expression,
    F,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Value,
    When,
)

from campaign.display.words import listed
from campaign.fields.kinds import Tick
from campaign.fields.own import PREFIX
from campaign.fields.table import FIELDS, PROPER
from campaign.ledger.kinds import KINDS
from campaign.ledger.records import Subject
from campaign.models import (
    Amendment,
    Appointment,
    Archival,
    Assignment,
    Campaign,
    Defection,
    Entry,
    Fate,
    Handover,
    Move,
    Notice,
    Payment,
    Posting,
    Retyping,
)
from campaign.models.ledger import POSTING_KINDS

Words = dict[int, set[str]]  # by posting, the keys of its headings
MIXED = "revise"
_PLAIN = {
    name: f"{field.label} changed"
    for fields in FIELDS.values()
    for name, field in fields.items()
    if not isinstance(field.kind, Tick) and name not in ("name", "position")
}
# By what the filter calls each, in the order in which a heading gives them.
HEADINGS = (
    {"add": "Added"}
    | POSTING_KINDS
    | {"reduce": "Reduced", "wound": "Wounded", "rename": "Renamed"}
    | {"hide": "Hidden", "reveal": "Revealed", "tell": "Known to some", "reorder": "Reordered"}
    | {"joins": "Due to join", "leaves": "Due to leave"}
    | {"appoint": "Commander changed", **_PLAIN, "edit": "Edited"}
)


def _first(*choices: tuple[Any, str], otherwise: str | F) -> Expression:
    whens = (When(condition, then=Value(word)) for condition, word in choices)
    default = Value(otherwise) if isinstance(otherwise, str) else otherwise
    return Case(*whens, default=default, output_field=CharField())


def _unless_new(word: str, part: str) -> Expression:
    """Where a new row stands and who leads it are part of adding it."""
    arrivals: QuerySet = Archival.objects.filter(archived=False)
    if part != "army":
        arrivals = Amendment.objects.filter(field="archived", now="")
    new = arrivals.filter(**{part: OuterRef(part)}, posting=OuterRef("posting"))
    return _first((Exists(new), "add"), otherwise=word)


@cache
def _words() -> dict[Any, QuerySet]:
    """For each kind of record that can be in a mixed posting, what one does, if it counts."""
    earlier = Entry.objects.filter(unit=OuterRef("unit"), pk__lt=OuterRef("pk"))
    went = Entry.objects.filter(source=OuterRef("unit"), posting=OuterRef("posting"), derived=False)
    ticks = {name for own in FIELDS.values() for name, f in own.items() if isinstance(f.kind, Tick)}
    words: dict[Any, Expression | F] = {
        Entry: _first(
            (Q(derived=True), ""),
            (Q(source__isnull=False) | Q(Exists(went), heads__lt=0), "transfer"),
            (~Exists(earlier), "muster"),
            (Q(heads__gt=0) & Q(heads=-F("wounded")), "recover"),
            (Q(heads__gt=0), "recruit"),
            (Q(wounded__gt=0), "wound"),
            otherwise="reduce",
        ),
        Amendment: _first(
            (Q(field="archived", now="", unit__isnull=False), ""),  # its entry tells
            (Q(field="archived", now=""), "add"),
            (Q(field="archived"), "archive"),
            (Q(field="name"), "rename"),
            (Q(field__startswith=PREFIX), "edit"),
            (Q(field="hidden", now=""), "reveal"),
            (Q(field="hidden", now="True"), "hide"),
            (Q(field="hidden"), "tell"),
            (Q(field="position", now=""), ""),
            (Q(field="position"), "reorder"),
            (Q(field__in=sorted(ticks)), "edit"),
            otherwise=F("field"),
        ),
        Archival: _first((Q(archived=True), "archive"), otherwise="add"),
        Assignment: _unless_new("transfer", "character"),
        Handover: _unless_new("transfer", "place"),
        Appointment: _unless_new("appoint", "army"),
        Move: Case(
            When(was_siege__isnull=False, place=F("was_place"), destination=None, then=Value("")),
            default=_unless_new("march", "army"),
        ),
        Defection: Value("defect"),
        Retyping: Value("retype"),
        Fate: _unless_new("correct", "character"),
        Notice: F("field"),
        Payment: Value("payment"),
    }
    return {
        model: model._default_manager.values_list("posting", word) for model, word in words.items()
    }


def words_of(mixed: Collection[int], subject: Subject | None = None) -> Words:
    """What these mixed postings did to the subject, or else to anything."""
    if not mixed:
        return {}
    words: Words = {}
    for posting, word in _union(_words(), subject, posting__in=mixed):
        words.setdefault(posting, set()).update([word] if word else [])
    return words


def _union(records: dict[Any, QuerySet], subject: Subject | None, **filters: Any) -> QuerySet:
    wanted = {model: KINDS[model].about(subject) if subject else Q() for model in records}
    first, *others = (records[m].filter(q, **filters) for m, q in wanted.items() if q is not None)
    return first.union(*others)


@cache
def _postings() -> dict[Any, QuerySet]:
    return {model: model._default_manager.values_list("posting", flat=True) for model in KINDS}


class Contents:
    """Which postings are in a History, and what each did there."""

    def __init__(self, campaign: Campaign, subject: Subject | None) -> None:
        self.postings = campaign.postings.all()
        if subject:
            self.postings = self.postings.filter(pk__in=list(_union(_postings(), subject)))
        whose = Case(When(kind=MIXED, then="pk"), default=0, output_field=IntegerField())
        self._kinds = list(self.postings.values_list("kind", whose).distinct())
        self.words = words_of([pk for _, pk in self._kinds if pk], subject)

    def under(self, word: str) -> QuerySet[Posting]:
        mixed = Q(kind=MIXED, pk__in=[pk for pk, own in self.words.items() if word in own])
        return self.postings.filter(mixed | Q(kind=word))

    def filters(self) -> dict[str, str]:
        """Those that would find something, in alphabetical order."""
        found = {word for kind, pk in self._kinds for word in self.words.get(pk) or [kind]}
        return {word: HEADINGS[word] for word in sorted(found, key=HEADINGS.__getitem__)}


def heading(posting: Posting, words: Collection[str]) -> str:
    """Such as “Recruited, renamed and hidden”."""
    if posting.kind != MIXED or not words:
        return str(posting)
    first, *others = (HEADINGS[word] for word in HEADINGS if word in words)
    return listed([first, *map(in_lower_case, others)])


def in_lower_case(words: str) -> str:
    return words if words.startswith(PROPER) else words[0].lower() + words[1:]
