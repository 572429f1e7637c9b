"""A line's cells one by one, so that three versions of a row can be compared."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from campaign.amounts import signed_amount
from campaign.display.words import number
from campaign.fields.kinds import shown
from campaign.models import Army, Character, Domain, Place, UnitType
from campaign.reading import DOWNLOADED, Line, as_written, in_cells
from campaign.reading.download import as_cell
from campaign.reading.line import IN_CELLS
from campaign.reading.own_headings import own_heading
from campaign.reading.secrecy import in_cell

NOTES = ("note", "army_note")
# What the cells that hold a name are the names of.
NAMED: dict[str, Any] = {
    "army": Army,
    "domain": Domain,
    "type": UnitType,
    "commander": Character,
    "location": Place,
    "destination": Place,
}
_PARTS = {
    "unit": ("army", "name", "type", "count", "wounded", *IN_CELLS),
    "type": ("value", "worth", "type_wage"),
    "army": (
        "domain",
        "commander",
        "location",
        "destination",
        "morale",
        "army_note",
        "army_hidden",
    ),
    "domain": ("domain_hidden",),
}
_HEADINGS = {name: heading for heading, name in DOWNLOADED.items()}


class SheetCell(NamedTuple):
    name: str  # a Line's field, or an own column's heading
    part: str  # whose it is
    own: bool = False

    def __str__(self) -> str:
        return own_heading(self.name).name if self.own else _HEADINGS[self.name]

    @property
    def field(self) -> str:
        return "" if self.own else self.name

    def of(self, line: Line) -> Any:
        return line.own.get(self.name, "") if self.own else line[self.name]

    def plainly(self, value: Any) -> Any:
        """Equal for values that a download would write alike."""
        if isinstance(value, bool | tuple):
            return in_cell(value)
        if not isinstance(value, str) or not value:
            return value
        if self.own and not own_heading(self.name).words and signed_amount(value) is not None:
            return signed_amount(value)
        return as_written(value) if self.field in NOTES else as_cell(value)

    def shown(self, value: Any) -> str:
        return shown(self.plainly(value))


def cells_of(line: Line, own: Mapping[str, str]) -> Iterator[SheetCell]:
    """Those that it gives. `own` has the part of each heading that is known."""
    for part, names in _PARTS.items():
        yield from (SheetCell(name, part) for name in names if name in line.given)
    for heading, cell in line.own.items():
        if heading in own and (cell or line.exact):
            yield SheetCell(heading, own[heading], own=True)


def with_cells(line: Line, cells: Mapping[SheetCell, Any]) -> Line:
    if not cells:
        return line
    own = {c.name: number(v) if type(v) is Fraction else v for c, v in cells.items() if c.own}
    others = {cell.name: value for cell, value in cells.items() if not cell.own}
    fields = in_cells({**line.fields, **others})
    others = {name: value for name, value in others.items() if name not in IN_CELLS}
    return replace(line, **others, fields=fields, own={**line.own, **own})
