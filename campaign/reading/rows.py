"""One row of a table as a unit, once it is known which column holds what."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import assert_never

from campaign.amounts import EITHER_WAY, whole_in
from campaign.fields.kinds import Amount, Prose, Tick, Whole, Words
from campaign.fields.table import UNIT_FIELDS, Field
from campaign.hiding import Hidden

from .cells import Table, TableRow
from .download import note_in
from .line import IN_CELLS, Line, in_cells
from .numbers import count_in, heads, per_head, units
from .own_headings import own_heading
from .results import Unclear
from .secrecy import chosen_in
from .stamps import stamp_in
from .text import quoted, unguarded
from .wages import terms_in, wage_in

_NOTHING = ("", "-", "–", "—", "n/a")
BLANK = (*_NOTHING, "none")
YES = ("yes", "y", "true", "1", "x", "✓", "✔", "hidden", "secret")
NO = ("no", "n", "false", "0")
_KEY = re.compile(r"[a-z0-9]{1,12}")


def unit_in(
    table: Table, row: TableRow, layout: dict[str, int], kept: dict[str, int]
) -> tuple[Line, int]:
    exact = table.is_exact(row)
    cells = {field: text for field, at in layout.items() if (text := row[at]).lower() not in BLANK}
    # An empty cell says "none" in a download. Elsewhere only an empty Wounded does.
    given = {*(layout if exact else cells), *layout.keys() & {"wounded"}}
    doubts: list[str] = []

    def cell(field: str) -> str:
        return cells.get(field, "")

    def written(field: str) -> str:
        there = field in given and layout[field] < len(row.written)
        return unguarded(row.written[layout[field]].strip()) if there else ""

    def words(field: str) -> str:
        if exact:
            return written(field).replace("\n", " ")
        return unguarded(cells[field]) if field in cells else ""

    def note(field: str) -> str:
        return note_in(written(field)) if table.downloaded else written(field)

    def rating(field: str, what: str) -> Fraction | None:
        return _amount(cells[field], what, table.separator) if field in cells else None

    def yes(field: str) -> Hidden | None:
        if not (text := cell(field).lower()):
            given.discard(field)
            return None
        if chosen := chosen_in(cell(field)):
            return chosen
        if text not in YES + NO:
            raise Unclear(f"{quoted(cell(field))} does not say if it is hidden. Write yes or no.")
        return text in YES

    def pass_over(field: str, why: object) -> None:
        """Other games have wages and morale too, and theirs must not stop the units."""
        given.discard(field)
        doubts.append(f"Line {row.number}: {why}")

    def figure(field: Field, most: int) -> Fraction | int | None:
        if not (text := cell(field.name)):
            return None
        if field.name == "wage":
            text = wage_in(text)[0]
        try:
            amount = _amount(text, field.label.lower(), table.separator)
            whole = isinstance(field.kind, Whole)
            if amount > most or (whole and amount.denominator > 1):
                raise Unclear(f"{quoted(text)} is not a {field.label.lower()}.")
        except Unclear as why:
            pass_over(field.name, why)
            return None
        return int(amount) if whole else amount

    def own(field: Field) -> object:
        match field.kind:
            case Prose():
                return note(field.name)
            case Words():
                return words(field.name)
            case Amount(most):
                return figure(field, most)
            case Tick():
                return yes(field.name)
            case other:
                assert_never(other)

    fields, morale = {name: own(UNIT_FIELDS[name]) for name in IN_CELLS if name in layout}, None
    if (whole := whole_in(text := cell("morale"))) in range(101) and text[0].isdecimal():
        morale = whole
    elif text:
        pass_over("morale", f"{quoted(text)} is not a morale. Write a whole number up to 100.")

    kind, times, count = words("type") or words("name"), 1, 0
    if kind or cell("count") or not (exact and words("army")):
        counted = count_in(cell("count"))
        times, count = units(counted) if counted else (1, heads(row[layout["count"]]))
        if not times:
            times, count = 1, 0
        if not kind:
            raise Unclear(f"{quoted(row.text)} has a count but no type. Say what the troops are.")
    heading = table.headings[layout.get("wage")] if table.headings else ""
    line = Line(
        count=count,
        type=kind,
        name=words("name"),
        army=words("army"),
        domain=words("domain"),
        value=rating("value", "combat value"),
        worth=rating("worth", "worth"),
        wounded=heads(cells["wounded"]) if "wounded" in cells else 0,
        fields=in_cells(fields),
        type_wage=rating("type_wage", "wage"),
        key=cell("key") if table.downloaded and _KEY.fullmatch(cell("key")) else "",
        commander=words("commander"),
        location=words("location"),
        destination=words("destination"),
        morale=morale,
        army_note=note("army_note"),
        army_hidden=yes("army_hidden"),
        domain_hidden=yes("domain_hidden"),
        commander_hidden=yes("commander_hidden"),
        location_hidden=yes("location_hidden"),
        own=_own_cells(table, row, kept, exact),
        exact=exact,
        given=frozenset(given),
        terms=wage_in(cell("wage"))[1].or_else(terms_in(heading)),
        stamp=stamp_in(cell("stamp")),
        doubts=tuple(doubts),
    )
    return line, times


def _own_cells(table: Table, row: TableRow, kept: dict[str, int], exact: bool) -> dict[str, str]:
    if exact:
        cells = {h: "".join(row.written[at : at + 1]).replace("\n", " ") for h, at in kept.items()}
    else:
        cells = {h: "" if row[at].lower() in _NOTHING else row[at] for h, at in kept.items()}
    for heading, cell in cells.items() if table.separator != "," else ():
        # Semicolons come from where 1.200 is twelve hundred, and pasted cells may.
        doubtful = table.separator == ";" or ("." in cell and not exact)
        if doubtful and EITHER_WAY.fullmatch(cell) and not own_heading(heading).words:
            _amount(cell, own_heading(heading).name, table.separator)
    return {heading: unguarded(cell.strip()) for heading, cell in cells.items()}


@lru_cache(maxsize=256)
def _amount(text: str, what: str, separator: str) -> Fraction:
    return per_head(text, what, decimal_point=separator == ",")
