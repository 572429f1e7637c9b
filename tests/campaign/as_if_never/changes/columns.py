"""The campaign's own columns: adding and setting them, filling cells, and stores."""

from functools import partial

from campaign.amounts import signed_amount
from campaign.columns import Columns, can_fall_by
from campaign.ledger.amendments import PARTS
from campaign.models import Column
from campaign.models.columns import OWNERS
from tests.campaign.as_if_never.changes.by_hand import put_cell
from tests.campaign.as_if_never.changes.values import another, live

_HAVE = {"total": ("type", "unit"), "falls": ("army", "place"), "falls_by": ("army", "place")}


def add(referee):
    form = referee.open("add", "columns", part=referee.one_of(OWNERS))
    referee.save(form, {"name": referee.word(), "players": referee.chance()})


def edit(name, referee):
    columns = live(Column).filter(part__in=_HAVE.get(name, OWNERS))
    if name in _HAVE:
        columns = columns.filter(numeric=True)
    column = referee.pick(columns)
    if name != "falls_by":
        typed = another(referee, column, name)
    elif referee.kept(bool(column.falls_by)):
        typed = ""
    else:
        typed = referee.pick(each for each in live(Column) if can_fall_by(column, each)).key
    referee.send("edit", "columns", column, **{name: typed})


def fill(part, referee):
    column = referee.pick(
        live(Column).filter(part__in=("type", part) if part == "unit" else [part])
    )
    row = referee.pick(live(PARTS[part]))
    empty = referee.kept(column.key in row.own) and referee.chance(0.3)
    put_cell(referee, row, column.key, "" if empty else str(referee.number(2, 300)))


def shift(sign, referee):
    column = referee.pick(Columns(referee.campaign.pk).falling)
    row = referee.pick(
        r for r in live(PARTS[column.part]) if signed_amount(r.own.get(column.key, ""))
    )
    put_cell(referee, row, column.key, f"{sign}{referee.number(1, 90)}")


CHANGES = {
    "add to columns": add,
    **{f"edit columns: {name}": partial(edit, name) for name in _HAVE},
    **{f"fill one {part}'s cell": partial(fill, part) for part in OWNERS},
    "a store rises": partial(shift, "+"),
    "a store falls": partial(shift, "-"),
}
