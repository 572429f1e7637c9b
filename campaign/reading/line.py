"""One unit of a roster, as it was read or is to be written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from campaign.fields.table import BLANK_UNIT
from campaign.hiding import Hidden

from .stamps import Stamp
from .wages import Terms


@dataclass(frozen=True)
class Line:
    """One unit. Its type is as written; value, worth and wages are for one head.

    A download gives an army with no units one line, which has no type.
    """

    count: int
    type: str
    name: str = ""
    army: str = ""
    domain: str = ""
    value: Fraction | None = None
    worth: Fraction | None = None
    wounded: int = 0
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)  # a unit's, unless blank
    type_wage: Fraction | None = None
    key: str = ""
    # Of its army and domain.
    commander: str = ""
    location: str = ""
    destination: str = ""
    morale: int | None = None
    army_note: str = ""
    # Like a unit's `hidden`, these have domains' names in place of their keys.
    army_hidden: Hidden | None = None
    domain_hidden: Hidden | None = None
    commander_hidden: Hidden | None = None
    location_hidden: Hidden | None = None
    own: Mapping[str, Any] = field(default_factory=dict, hash=False)  # other cells, by heading
    # How it was read.
    exact: bool = field(default=False, compare=False)  # a download wrote it
    given: frozenset[str] = field(default=frozenset(), compare=False)  # blank on purpose, or filled
    terms: Terms = field(default=Terms(), compare=False)  # of its wage
    stamp: Stamp | None = field(default=None, compare=False)  # its download's
    doubts: tuple[str, ...] = field(default=(), compare=False)  # about cells that were not used

    def __getitem__(self, name: str) -> Any:
        """What it has in one column of a sheet."""
        return self.fields.get(name, BLANK_UNIT[name]) if name in IN_CELLS else getattr(self, name)


# A unit's name is not simply a cell: the reader tells it from the type.
IN_CELLS = tuple(name for name in BLANK_UNIT if name != "name")


def in_cells(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Of a unit's fields, those that a line carries."""
    return {n: v for n, v in fields.items() if n in IN_CELLS and v not in (None, BLANK_UNIT[n])}
