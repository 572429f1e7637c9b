"""Units as they are and as they should be, turned into the records of one posting."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Q

from campaign.fields.table import BLANK_UNIT, UNIT_FIELDS
from campaign.ledger.amendments import amendments, arrival
from campaign.ledger.strength import unit_fields, with_heads
from campaign.ledger.wounded import Batch, batches
from campaign.models import Army, Campaign, Entry, Retyping, Unit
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

    def settings(self) -> dict[str, Any]:
        return {**self.fields, "position": self.position, "archived": self.archived}


class UnitChange(NamedTuple):
    was: UnitRow | None
    now: UnitRow


def unit_rows(**filters: Any) -> list[UnitRow]:
    columns = "army", "type", "position", "archived", "key", "pk", "heads", "wounded"
    rows = with_heads(Unit.objects.filter(**filters)).values_list(*columns, *UNIT_FIELDS)
    return [UnitRow._make((*row[:2], unit_fields(row), *row[2:8])) for row in rows]


def moved(source: int, to: int, heads: int, wounded: Sequence[Batch]) -> list[Entry]:
    """The wounded keep their days of recovery."""
    out = Entry(unit_id=source, heads=-heads, wounded=-sum(batch.heads for batch in wounded))
    arriving = [
        Entry(unit_id=to, source_id=source, wounded=count, due=due)
        for due, count in wounded or [Batch(None, 0)]
    ]
    arriving[0].heads = heads
    return [out, *arriving]


def unit_records(
    campaign: Campaign, changes: Sequence[UnitChange], due: int | None = None
) -> list[LedgerRecord]:
    """Call it under the campaign's lock, and post the result: it saves the rows of new units.

    A unit that is given another army is moved whole. New wounded recover on the day `due`.
    """
    leaving = [was for was, now in changes if was and was.army != now.army]
    wounded = batches(campaign, unit__in=[was.pk for was in leaving]) if leaving else {}
    secret = _secret_armies(campaign) if leaving else set()
    new = {}
    for index, (was, now) in enumerate(changes):
        if was is None or was.army != now.army:
            # Marching out of a hidden army must not give a secret away.
            exposed = bool(was and was.army in secret and now.army not in secret)
            new[index] = _unsaved(campaign, now.having(hidden=True) if exposed else now)
    Unit.objects.bulk_create(new.values())

    records: list[LedgerRecord] = []
    for index, (was, now) in enumerate(changes):
        if unit := new.get(index):
            records += amendments("unit", unit.pk, vars(unit), archived=now.archived)
            if was:
                records += moved(was.pk, unit.pk, was.heads, wounded.get(was.pk, []))
                records += amendments("unit", was.pk, was.settings(), archived=True)
        elif was:
            records += amendments("unit", was.pk, was.settings(), **now.settings())
            if not (was.heads or was.wounded or now.archived) and (now.heads or now.wounded):
                # Taking back empties it again, which would otherwise archive it.
                records.append(arrival("unit", was.pk, was_archived=False))
            if was.type != now.type:
                records.append(Retyping(unit_id=was.pk, was_id=was.type, type_id=now.type))
        fit, hurt = (0, 0) if now.archived else (now.heads, now.wounded)
        if was:
            fit, hurt = fit - was.heads, hurt - was.wounded
        if fit or hurt:
            pk = unit.pk if unit else now.pk
            records.append(
                Entry(unit_id=pk, heads=fit, wounded=hurt, due=due if hurt > 0 else None)
            )
    return records


def _unsaved(campaign: Campaign, row: UnitRow) -> Unit:
    """One with no heads starts in the archive, since only an amendment can then bring it in."""
    return Unit(
        campaign=campaign,
        army_id=row.army,
        type_id=row.type,
        key=row.key or new_unit_key(),
        position=row.position,
        **row.fields,
        archived=not (row.heads or row.wounded),
    )


def _secret_armies(campaign: Campaign) -> set[int]:
    secret = Army.objects.filter(Q(hidden=True) | Q(domain__hidden=True), campaign=campaign)
    return set(secret.values_list("pk", flat=True))
