"""A store runs out. The referee may stop time there; what was used is posted either way."""

from collections.abc import Iterable, Iterator, Sequence

from campaign.columns import Columns
from campaign.ledger.amendments import shift
from campaign.models import Amendment, Army, Campaign
from campaign.models.ledger import LedgerRecord
from campaign.time.line import Due
from campaign.time.stores import Stores

NAME, BOX, ON_PAYDAY = "shortage", "", False


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    for store in Stores(campaign, Columns(campaign.pk)).everywhere():
        if (day := store.runs_out(campaign.today)) is not None:
            holder, column = store.holder, store.column
            text = f"{holder.name} will run out of {column.name}"
            of = f"{'army' if isinstance(holder, Army) else 'place'}-{column.key}"
            yield Due(day, NAME, holder.pk, text, of=of, warning=True)


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line


def records(lines: Sequence[Due], end: int) -> Iterable[LedgerRecord]:
    return ()


def used(campaign: Campaign, start: int, end: int, lines: Sequence[Due]) -> Iterator[Amendment]:
    """Even from an empty store, which may turn out to have been full."""
    for store in Stores(campaign, Columns(campaign.pk), lines).everywhere():
        if amount := store.used(start, end):
            yield shift(store.holder, store.column.key, -amount, -store.as_known().used(start, end))
