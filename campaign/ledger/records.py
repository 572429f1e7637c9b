"""What a kind of ledger record provides. `kinds.py` lists them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from django.db.models import QuerySet

from campaign.models import Army, Domain, Posting, Unit

Subject = Unit | Army | Domain  # whatever has a History of its own


class Line(NamedTuple):
    """One line of History."""

    posting: int
    text: str
    unit: int | None = None
    army: str = ""


R = TypeVar("R")


class RecordKind(Protocol[R]):
    def apply(self, posting: Posting, records: Sequence[R]) -> None:
        """Bring about what the saved records say, or raise ValidationError."""

    def opposites(self, posting: Posting) -> list[R]:
        """Unsaved records that reverse the posting's."""

    def about(self, subject: Subject) -> QuerySet | None:
        """The records that belong in this subject's History, if any can."""

    def lines(self, postings: Sequence[Posting], subject: Subject | None) -> Iterable[Line]: ...
