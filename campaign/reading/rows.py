"""One row of a table as a unit, once it is known which column holds what."""

from fractions import Fraction

from .cells import Row, Table
from .line import Line
from .numbers import count_in, heads, per_head, units
from .results import Unclear
from .text import quoted, unguarded

BLANK = ("", "-", "–", "—", "n/a", "none")
_YES = ("yes", "y", "true", "1", "x", "✓", "✔", "hidden", "secret")
_NO = ("no", "n", "false", "0", *BLANK)


def unit_in(table: Table, row: Row, layout: dict[str, int]) -> tuple[Line, int]:
    exact = table.is_exact(row)

    def cell(field: str) -> str:
        text = row[layout.get(field)]
        return "" if text.lower() in BLANK else text

    def words(field: str) -> str:
        if exact:
            return unguarded(row.written[layout[field]].replace("\n", " ").strip())
        return unguarded(cell(field))

    def rating(field: str, what: str) -> Fraction | None:
        text = cell(field)
        return per_head(text, what, decimal_point=table.separator == ",") if text else None

    counted = count_in(cell("count"))
    times, count = units(counted) if counted else (1, heads(row[layout["count"]]))
    if not times:
        times, count = 1, 0
    if not (kind := words("type") or words("name")):
        raise Unclear(f"{quoted(row.text)} has a count but no type. Say what the troops are.")
    if (hidden := cell("hidden").lower()) not in _YES + _NO:
        raise Unclear(f"{quoted(cell('hidden'))} does not say if it is hidden. Write yes or no.")
    line = Line(
        count=count,
        type=kind,
        name=words("name"),
        army=words("army"),
        domain=words("domain"),
        value=rating("value", "combat value"),
        worth=rating("worth", "worth"),
        wounded=heads(cell("wounded") or "0"),
        hidden=hidden in _YES,
    )
    return line, times
