"""A domain's stores as its players know them: as if hidden troops had used nothing."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from django.db.models import Q

from campaign.amounts import signed_amount
from campaign.cells import Cells
from campaign.fields.own import shifted
from campaign.fields.table import Field
from campaign.groups import grouped
from campaign.models import Amendment, Army
from campaign.time.stores import Store, Stores


class KnownCells(Cells):
    """For a domain's own players. Give it only the rows that they know of."""

    def fields(self, part: str) -> dict[str, Field]:
        return {key: field for key, field in super().fields(part).items() if field.players}

    def stores(self, holders: Sequence[Any]) -> list[Store]:
        """At today's use, since they are not told who is due to join or leave."""
        falling = Stores(self.campaign, self.columns, lines=()).of(holders)
        # A number that no longer falls may still be short of what hidden troops once used.
        still = [
            Store(holder, column, held, [])
            for holder in holders
            for key, text in holder.own.items()
            if (column := self.columns.by_key.get(key)) and column not in self.columns.falling
            if (held := signed_amount(text)) is not None
        ]
        return known_stores([*falling, *still])


def known_stores(stores: Sequence[Store]) -> list[Store]:
    shown = [each for each in stores if each.column.players]
    armies = [each.holder.pk for each in shown if isinstance(each.holder, Army)]
    places = [each.holder.pk for each in shown if not isinstance(each.holder, Army)]
    changes = Amendment.objects.filter(
        Q(army__in=armies) | Q(place__in=places),
        field__in={each.column.key for each in shown},
        posting__stands=True,
    )
    rows = changes.order_by("pk").values_list(
        "army", "place", "field", "was", "now", "by", "by_known"
    )
    past: dict[tuple, list] = grouped(rows, lambda row: row[:3])
    known = []
    for store in shown:
        pk = store.holder.pk
        whose = (pk, None) if isinstance(store.holder, Army) else (None, pk)
        own = past.get((*whose, store.column.key), [])
        held = _as_known([row[3:] for row in own]) if any(row[-1] for row in own) else store.held
        known.append(store.as_known()._replace(held=held))
    return known


def _as_known(changes: Sequence[Sequence[str]]) -> Fraction:
    cell = changes[0][0]
    for _, now, by, by_known in changes:
        amount = signed_amount(by_known or by)
        cell = now if amount is None else shifted(cell, amount)
    return signed_amount(cell) or Fraction(0)
