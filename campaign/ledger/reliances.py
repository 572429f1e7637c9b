"""Reliances: what a correction took into account, so that it goes if that is taken back."""

from collections.abc import Iterator, Sequence

from campaign.ledger.effects import Effect, Key, Relies
from campaign.ledger.mergers import MERGED
from campaign.ledger.records import Line, Subject
from campaign.models import Captives, Character, Posting, Reliance, Unit

NAMES: tuple[str, ...] = ()


def stamp(records: Sequence[Reliance]) -> None:
    """They only point to a row."""


def apply(posting: Posting, records: Sequence[Reliance]) -> None:
    """They change nothing."""


def effects(record: Reliance) -> Iterator[Effect]:
    if record.unit_id:
        yield from (Relies(Key(Unit, record.unit_id, name)) for name in ("wounded", MERGED))
    if record.captives_id:
        yield Relies(Key(Captives, record.captives_id, "heads"))
    if record.character_id:
        yield Relies(Key(Character, record.character_id, "fate"))


def about(subject: Subject) -> None:
    return None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    return iter(())
