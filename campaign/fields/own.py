"""The cells of a campaign's own columns.

A row keeps those that are filled in `own`, by each column's key, as the text that is shown.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from campaign.amounts import signed_amount
from campaign.display.words import counted, number

MAX_COLUMNS = 30
PREFIX = "own_"  # of a column's key, which is also the name of its field


class Cell(NamedTuple):
    """One that is filled, or a total, as a page shows it."""

    key: str
    label: str
    text: str
    numeric: bool = True
    days: int | None = None  # that a store has left, if it is being used

    @property
    def lasts(self) -> str:
        if self.days is None:
            return ""
        return f"{counted(self.days, 'day')} left" if self.days else "run out"

    def __str__(self) -> str:
        said = f"{self.label}{'' if self.numeric else ':'} {self.text}"
        return f"{said} ({self.lasts})" if self.lasts else said


def is_own(name: str) -> bool:
    return name.startswith(PREFIX)


def value_of(row: Any, name: str) -> Any:
    """What a row has in any of its fields."""
    return row.own.get(name, "") if is_own(name) else getattr(row, name)


def shifted(cell: str, by: Fraction) -> str:
    """A store never falls below nothing. A cell that holds no number stays as it is."""
    held = signed_amount(cell)
    return cell if held is None else number(max(held + by, min(held, Fraction(0))))


def packed(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Fields by name, as a model takes them."""
    own = {name: text for name, text in fields.items() if is_own(name) and text}
    return {name: value for name, value in fields.items() if not is_own(name)} | {"own": own}
