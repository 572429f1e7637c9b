"""What a kind of ledger record provides. `kinds.py` lists them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from django.db.models import QuerySet

from campaign.ledger.effects import Effect
from campaign.models import Army, Domain, Posting, Unit

Subject = Unit | Army | Domain  # whatever has a History of its own


class Line(NamedTuple):
    """One line of History."""

    posting: int
    text: str
    unit: int | None = None
    army: str = ""


R = TypeVar("R", contravariant=True)


class RecordKind(Protocol[R]):
    NAMES: tuple[str, ...]  # the paths to the names that a search of History looks at

    def stamp(self, records: Sequence[R]) -> None:
        """Before they are saved, note whatever is true now and may not be later."""

    def apply(self, posting: Posting, records: Sequence[R]) -> None:
        """Bring about what the saved records say, or raise ValidationError."""

    def effects(self, record: R) -> Iterable[Effect]:
        """What it changes, and what it needs."""

    def about(self, subject: Subject) -> QuerySet | None:
        """The records that belong in this subject's History, if any can."""

    def lines(self, postings: Sequence[Posting], subject: Subject | None) -> Iterable[Line]: ...


def held_by(records: QuerySet | None, postings: Sequence[Posting], *columns: str) -> list[Any]:
    """Those of these records that are in these postings, in order, each with its posting first."""
    if records is None:
        return []
    held = records.filter(posting__in=[posting.pk for posting in postings])
    return list(held.order_by("pk").values_list("posting", *columns))
