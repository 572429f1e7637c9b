"""What a kind of ledger record provides. `kinds.py` lists them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from django.db.models import Q, QuerySet

from campaign.ledger.effects import Effect
from campaign.models import Army, Domain, Posting, Unit

Subject = Unit | Army | Domain  # whatever has a History of its own


def column_for(subject: Subject) -> str:
    return (
        "unit" if isinstance(subject, Unit) else "army" if isinstance(subject, Army) else "domain"
    )


def its_own(subject: Subject) -> Q:
    return Q(**{column_for(subject): subject})


class Line(NamedTuple):
    """One line of History."""

    posting: int
    text: str
    unit: int | None = None
    armies: tuple[str, ...] = ()  # where there are two, the text names them
    sets: tuple[int, str] | None = None  # the unit and attribute, if that is all that it tells
    covers: tuple[tuple[int, str], ...] = ()  # such lines as it makes needless
    first: bool = False  # it brings in something that other lines speak of
    aside: bool = False  # it is about something other than the subject, and is folded away


R = TypeVar("R", contravariant=True)


class RecordKind(Protocol[R]):
    NAMES: tuple[str, ...]  # the paths to the names that a search of History looks at

    def stamp(self, records: Sequence[R]) -> None:
        """Before they are saved, note whatever is true now and may not be later."""

    def apply(self, posting: Posting, records: Sequence[R]) -> None:
        """Bring about what the saved records say, or raise ValidationError."""

    def effects(self, record: R) -> Iterable[Effect]:
        """What it changes, and what it needs."""

    def about(self, subject: Subject) -> Q | None:
        """Which records belong in this subject's History, if any can."""

    def lines(self, postings: Sequence[Posting], subject: Subject | None) -> Iterable[Line]: ...


def archiving_verb(archived: bool, posting_kind: str) -> str:
    if archived:
        return "archived"
    return "restored" if posting_kind in ("restore", "reversal") else "added"


def kept_to(model: Any, wanted: Q | None) -> QuerySet | None:
    return None if wanted is None else model.objects.filter(wanted)


def held_by(records: QuerySet | None, postings: Sequence[Posting], *columns: Any) -> list[Any]:
    """Those of these records that are in these postings, in order, each with its posting first."""
    if records is None:
        return []
    held = records.filter(posting__in=[posting.pk for posting in postings])
    return list(held.order_by("pk").values_list("posting", *columns))
