"""Units as they are and as they should be, turned into the records of one posting."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from campaign import ledger
from campaign.fields.own import packed
from campaign.fields.table import BLANK_UNIT
from campaign.hiding import Hidden, inside, on_leaving
from campaign.ledger.strength import UNIT_COLUMNS, unit_fields, with_heads
from campaign.models import Army, Campaign, Entry, Unit
from campaign.models.ledger import LedgerRecord
from campaign.models.roster import new_unit_key


class UnitRow(NamedTuple):
    """All that can be changed about a unit. One that is yet to be added has no `pk`."""

    army: int
    type: int
    fields: Mapping[str, Any] = BLANK_UNIT
    position: int | None = None
    archived: bool = False
    key: str = ""
    pk: int = 0
    heads: int = 0
    wounded: int = 0

    @property
    def name(self) -> str:
        return str(self.fields["name"])

    def having(self, **fields: Any) -> "UnitRow":
        return self._replace(fields={**self.fields, **fields})

    def attributes(self) -> dict[str, Any]:
        """As its model has them."""
        own = {"army_id": self.army, "type_id": self.type, "position": self.position}
        return {**packed(self.fields), **own, "archived": self.archived}


class UnitChange(NamedTuple):
    was: UnitRow | None
    now: UnitRow


def unit_rows(**filters: Any) -> list[UnitRow]:
    columns = "army", "type", "position", "archived", "key", "pk", "heads", "wounded"
    rows = with_heads(Unit.objects.filter(**filters)).values_list(*columns, *UNIT_COLUMNS)
    return [UnitRow._make((*row[:2], unit_fields(row), *row[2:8])) for row in rows]


def new_positions(units: Iterable[UnitRow]) -> Iterator[int]:
    """Past any that these have, so that a new order is posted whole, and outlasts an older one."""
    return count(max((unit.position or 0 for unit in units), default=0) + 1)


def unit_records(
    campaign: Campaign, changes: Sequence[UnitChange], due: int | None = None
) -> list[LedgerRecord]:
    """Call it under the campaign's lock, and post the result: it saves the rows of new units.

    New wounded recover on the day `due`.
    """
    new = {
        index: Unit(campaign=campaign, key=now.key or new_unit_key(), **now.attributes())
        for index, (was, now) in enumerate(changes)
        if was is None
    }
    records = ledger.arrivals(*Unit.objects.bulk_create(new.values()))
    moves = [(was.army, now.army) for was, now in changes if was and was.army != now.army]
    secret = secrecy_of({army for both in moves for army in both})
    for index, (was, now) in enumerate(changes):
        pk, fit, hurt = new[index].pk if was is None else was.pk, now.heads, now.wounded
        if was:
            if was.army != now.army:
                covers = secret[was.army], secret[now.army]
                now = now.having(hidden=on_leaving(now.fields["hidden"], *covers))
            records += ledger.changes_to(Unit(pk=pk, **was.attributes()), **now.attributes())
            fit, hurt = fit - was.heads, hurt - was.wounded
        if fit or hurt or not was:
            records.append(
                Entry(unit_id=pk, heads=fit, wounded=hurt, due=due if hurt > 0 else None)
            )
    return records


def secrecy_of(armies: Collection[int]) -> dict[int, Hidden]:
    """Whom each is hidden from, by itself or by its domain."""
    rows = Army.objects.filter(pk__in=armies).values_list("pk", "hidden", "domain__hidden")
    return {pk: inside(hidden, cover) for pk, hidden, cover in rows}
