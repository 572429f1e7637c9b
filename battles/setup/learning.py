"""What a campaign keeps of the answers given at a set-up, so that it does not ask again."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from django.db.models import Model

from battles.setup.yardstick import Yardstick
from battles.systems.options import MEASURES, Measure
from campaign import ledger
from campaign.display.words import number
from campaign.groups import grouped
from campaign.models import Campaign, UnitType
from campaign.models.ledger import LedgerRecord
from campaign.roster.unit_types import ORDINARY_SOLDIER, also_called


class Cell(NamedTuple):
    model: type[Model]  # a unit or a type
    pk: int
    column: str
    text: str


class Learnt(NamedTuple):
    types: Sequence[UnitType] = ()
    names: Sequence[tuple[int, str]] = ()  # a type, and a word that counts as it
    cells: Sequence[Cell] = ()


NOTHING = Learnt()


def new_type(
    campaign: Campaign,
    name: str,
    yardstick: Yardstick,
    figure: Fraction,
    others: Mapping[Measure, Fraction | None],
) -> UnitType | None:
    """None, if it would need a made-up figure for rules that the campaign uses."""
    given = {measure: others.get(measure) for measure in yardstick.others(campaign)}
    if None in given.values():
        return None
    kind = UnitType(campaign=campaign, name=name, **(ORDINARY_SOLDIER | given))
    if yardstick.measure in MEASURES:
        setattr(kind, yardstick.measure, figure)
    elif yardstick.column and yardstick.on_types:
        kind.own = {yardstick.column.key: number(figure)}
    return kind


def remember(campaign: Campaign, learnt: Learnt) -> None:
    """Call it under the campaign's lock."""
    UnitType.objects.bulk_create(learnt.types)
    records: list[LedgerRecord] = []
    names = grouped(learnt.names, lambda each: each[0])
    for pk, kind in UnitType.objects.in_bulk(names).items():
        called = also_called(kind, (name for _, name in names[pk]))
        records += ledger.changes_to(kind, other_names=called)
    for model, cells in grouped(learnt.cells, lambda each: each.model).items():
        rows = model._default_manager.in_bulk([each.pk for each in cells])
        for each in cells:
            records += ledger.changes_to(rows[each.pk], **{each.column: each.text})
    if records:
        ledger.post(campaign, "revise", records, reason="Given for a battle")
