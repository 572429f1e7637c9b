"""A table of places: which column holds what, and what each cell says."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from django.core.exceptions import ValidationError

from campaign import pins
from campaign.amounts import (
    EITHER_WAY,
    LEAST_MULTIPLIER,
    MAX_MONEY,
    MOST_MULTIPLIER,
    typed_amount,
)
from campaign.display.prose import MAX_PROSE
from campaign.display.words import MAX_NAME, folded
from campaign.hiding import Hidden

from .cells import SEPARATORS, TableRow, cut_rows
from .download import note_in
from .limits import MAX_COLUMNS, TOO_WIDE
from .own_headings import own_heading
from .results import Tally, TooMuch, Unclear
from .roster import numbered_lines
from .rows import BLANK, NO, YES
from .secrecy import chosen_in
from .text import SHEET, quoted, unguarded

MAX_PLACES = 2_000
# A download's headings, and what each holds.
PLACE_HEADINGS = {
    "Name": "name",
    "Owner": "owner",
    "Income": "income",
    "Defence": "defence",
    "Stronghold": "stronghold",
    "Hidden": "hidden",
    "Note": "note",
    "Pin % from the left": "x",
    "Pin % from the top": "y",
    "Owner hidden": "owner_hidden",
}
# Matched against a heading in lower case, with only its letters outside brackets.
_SPELLINGS = {
    "name": "(?:place|settlement|town|holding)?name|places?|settlement|town|city|holding|location",
    "owner": "owner|ownedby|holder|heldby|controlledby|domain|realm|faction",
    "income": "income|revenue",
    "defence": "defen[cs]e(?:multiplier)?",
    "stronghold": "a?stronghold",
    "hidden": "hidden|secret",
    "note": "(?:referees)?(?:notes?|comments?|remarks?)",
    "x": "(?:pin)?(?:x|fromtheleft)",
    "y": "(?:pin)?(?:y|fromthetop)",
    "pin": "pin",
    "owner_hidden": "ownerhidden",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{spellings})" for role, spellings in _SPELLINGS.items()))
_NOISE = re.compile(r"\([^()]*\)|[\W_]")
_BRACKETED = re.compile(r"\(([^()]*)\)")
_NOBODY = (*BLANK, "nobody", "no one")
_TITLES = 20  # rows that may stand above the headings


@dataclass
class PlaceLine:
    """What a row says. A cell that says nothing is left out."""

    number: int
    name: str
    said: dict[str, Any] = field(default_factory=dict)  # secrets have domains' names, not keys
    own: dict[str, str] = field(default_factory=dict)  # by heading


def read_places(text: str, coin: str, strongholds: bool, tally: Tally) -> list[PlaceLine]:
    """Whatever is wrong, or passed over, goes on the tally."""
    try:
        lines = numbered_lines(text)
        separator = max(SEPARATORS, key=lambda each: _best(cut_rows(lines[:_TITLES], each))[0])
        rows = list(cut_rows(lines, separator))
        if any(any(row.cells[MAX_COLUMNS:]) for row in rows):
            raise TooMuch(TOO_WIDE)
        if rows and not (headings := _best(rows)[1]):
            raise TooMuch(
                "Put a row of headings first. One of them must be Name, "
                "as in “Name, Owner, Income, Defence, Note”."
            )
        if not rows or not headings:
            return []
        own = list(_under(headings, rows, tally))
        if len(own) > MAX_PLACES:
            raise TooMuch(f"This is more than {MAX_PLACES:,} places. Split it into parts.")
        sheet, places = _Sheet(headings, separator, coin, strongholds), []
        for row in own:
            with tally.on_line(row.number):
                places.append(sheet.place_in(row))
    except (TooMuch, Unclear) as refusal:
        tally.problems[:] = [str(refusal)]
        return []
    return places


def _role(heading: str) -> str:
    known = _ROLE.fullmatch(_NOISE.sub("", heading[:MAX_NAME].lower()))
    return (known and known.lastgroup) or ""


def _best(rows: Iterator[TableRow] | Sequence[TableRow]) -> tuple[tuple[int, int], TableRow | None]:
    """The first of the rows that are most like headings, and how like them it is."""
    best: tuple[tuple[int, int], TableRow | None] = (0, 0), None
    since = 0  # the top of the sheet
    for row in rows:
        since = 0 if row[0].startswith(SHEET) else since + 1
        roles = set(map(_role, row.filled[:MAX_COLUMNS])) - {""} if since <= _TITLES else set()
        if "name" in roles and (len(roles), len(row.filled)) > best[0]:
            best = (len(roles), len(row.filled)), row
    return best


def _under(headings: TableRow, rows: Sequence[TableRow], tally: Tally) -> Iterator[TableRow]:
    within = False
    for row in rows:
        if row.cells == headings.cells:
            within = True
        elif row[0].startswith(SHEET) and len(row.filled) == 1:
            within = False
        elif not within:
            tally.pass_over(row.number, row.text, "not under the headings")
        elif row.filled[0].lower().rstrip(":") in ("total", "totals") and "no" not in row.cells:
            tally.pass_over(row.number, row.text, "a total")
        else:
            yield row


class _Sheet:
    def __init__(self, headings: TableRow, separator: str, coin: str, strongholds: bool) -> None:
        self.headings, self.separator, self.coin = headings, separator, coin
        self.layout: dict[str, int] = {}
        self.own: dict[str, int] = {}
        # "Name" outranks "Town", wherever it stands.
        for at, heading in sorted(
            enumerate(headings.cells), key=lambda h: h[1] not in PLACE_HEADINGS
        ):
            role = _role(heading)
            if role and role not in self.layout and (strongholds or role != "stronghold"):
                self.layout[role] = at
            elif heading:
                self.own[unguarded(heading)] = at
        self.own = dict(sorted(self.own.items(), key=lambda each: each[1]))
        names = [folded(own_heading(each).name) for each in self.own]
        if len(set(names)) + len(self.layout) < len(headings.filled):
            raise Unclear(f"Line {headings.number}: two columns have one heading. Rename one.")
        self.downloaded = "owner_hidden" in self.layout
        said = _BRACKETED.search(headings[self.layout.get("income")])
        self.income_in = said[1].strip() if said else ""

    def place_in(self, row: TableRow) -> PlaceLine:
        width = len(self.headings.cells)
        if any(row.cells[width:]) or (self.separator == "  " and 1 < len(row.cells) < width):
            raise Unclear(
                f"{quoted(row.text)} does not have one cell for each heading. "
                'Put quotation marks round anything with a comma in it, as in "1,200".'
            )
        cells = {role: unguarded(row[at]) for role, at in self.layout.items()}
        place = PlaceLine(row.number, _short(cells.pop("name")))
        if not place.name:
            raise Unclear(f"{quoted(row.text)} has no name.")
        if pin := cells.pop("pin", ""):
            cells["x"], _, cells["y"] = re.sub(
                r", |[;/ ]+|,(?!.*[ ;/])", "|", pin, count=1
            ).partition("|")
        x, y = cells.pop("x", None), cells.pop("y", None)
        if (x or y) or (self.downloaded and None not in (x, y)):
            place.said["pin"] = self._pin(x or "", y or "")
        # Only in a download does an empty cell say "none".
        for role, cell in cells.items():
            if cell or (self.downloaded and role in ("owner", "income", "note")):
                place.said[role] = self._value(role, cell, row)
        for heading, at in self.own.items():
            if row[at] or self.downloaded:
                place.own[heading] = unguarded(row[at])
        return place

    def _says_none(self, cell: str) -> bool:
        return not cell or (not self.downloaded and cell.lower() in _NOBODY)

    def _value(self, role: str, cell: str, row: TableRow) -> object:
        none = self._says_none(cell)
        if role == "owner":
            return "" if none else _short(cell)
        if role == "note":
            note = "" if none else unguarded(row.written[self.layout[role]].strip())
            return _short(note_in(note) if self.downloaded else note, MAX_PROSE)
        if role == "income":
            cell = f"{cell} {self.income_in}".strip() if cell[-1:].isdecimal() else cell
            return None if none else self._amount("income", cell, 0, MAX_MONEY, self.coin)
        if role == "defence":
            cell = "1" if none else cell.lower().strip("x× ")
            return self._amount("defence", cell, LEAST_MULTIPLIER, MOST_MULTIPLIER)
        return False if none else _yes(cell, role)

    def _amount(
        self, what: str, cell: str, least: Fraction | int, most: int, coin: str = ""
    ) -> Fraction:
        figure = EITHER_WAY.match(cell)
        # Semicolons are how a decimal comma is saved, and commas how a decimal point is.
        unsure = {",": "", ";": ".,"}.get(self.separator, ".")
        if (
            figure
            and most > 1000
            and set(unsure) & set(figure[0])
            and not cell[figure.end() :][:1].strip()
        ):
            whole = re.sub("[.,]", "", figure[0])
            raise Unclear(
                f"the {what} {quoted(cell)} can be read two ways. Write {whole} or {figure[0]}0."
            )
        try:
            return typed_amount(cell, least, most, coin)
        except ValidationError as error:
            raise Unclear(
                f"the {what} {quoted(cell)} cannot be used. {error.messages[0]} "
                "Or give its column another heading, to keep it as your own."
            ) from error

    def _pin(self, x: str, y: str) -> str:
        if self._says_none(x) and self._says_none(y):
            return ""
        if not (x and y):
            raise Unclear("a pin needs two percentages: from the left, and from the top.")
        # A percentage is never in thousands, so a comma in it is a decimal one.
        left, top = (
            self._amount("pin", each.rstrip("% ").replace(",", "."), 0, 100) for each in (x, y)
        )
        return pins.as_text(float(left / 100), float(top / 100))


def _short(text: str, most: int = MAX_NAME) -> str:
    if len(text) > most:
        raise Unclear(f"{quoted(text)} is over {most:,} characters long. Shorten it.")
    return text


def _yes(cell: str, role: str) -> Hidden:
    if role != "stronghold" and (chosen := chosen_in(cell)):
        return chosen
    if cell.lower() not in YES + NO:
        what = "a stronghold" if role == "stronghold" else "hidden"
        raise Unclear(f"{quoted(cell)} does not say if it is {what}. Write yes or no.")
    return cell.lower() in YES
