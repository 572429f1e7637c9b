"""Working out which of a table's columns holds what."""

import re
from itertools import pairwise

from campaign.display.words import folded, shortened

from .accounting import sounds_like_troops
from .cells import Table
from .headings import DETAILS, DOWNLOADED, LABELS, OWN, role
from .numbers import count_in
from .own_headings import Keeping, own_heading
from .results import Question
from .statistics import is_statistic
from .text import unguarded
from .words import NOTE, TOTAL, TROOPS

ONE_EACH = "none"

_BULLET = re.compile(r"\d{1,4}[.)]|[•*·]")
_FIGURE_FIRST = re.compile(r"[-+~d]?\d++(?!st\b|nd\b|rd\b|th\b)", re.IGNORECASE)  # not "1st Foot"
_ROW_NUMBERS = ("#", "no", "nr", "num", "number")


class Columns:
    def __init__(self, table: Table, keeping: Keeping | None = None) -> None:
        self.table, self.keeping = table, keeping
        self.cells: dict[int, list[str]] = {}
        for row in table.rows:
            filled = row.filled
            if len(filled) > 1 and not NOTE.match(filled[0]) and not TOTAL.search(filled[0]):
                for column, cell in enumerate(row.cells):
                    if cell:
                        self.cells.setdefault(column, []).append(cell)
        headings = table.headings.cells if table.headings else ()
        self.headings = {column: text for column, text in enumerate(headings) if text}
        self.roles = {column: role(text) for column, text in self.headings.items()}
        if keeping:
            self._claim(keeping)
        self.numbers: list[int] = []
        self.words: list[int] = []
        for column, cells in sorted(self.cells.items()):
            # "1.", "2." and bullets come in a column of their own from a word processor.
            if column not in self.headings and all(map(_BULLET.fullmatch, cells)):
                continue
            if any(map(count_in, cells)):
                self.numbers.append(column)
            if not all(map(count_in, cells)):
                self.words.append(column)

    def _claim(self, keeping: Keeping) -> None:
        """The campaign's own headings come first, but not at the cost of the count or the type."""
        for column, heading in self.headings.items():
            found = self.roles[column]
            needed = found in ("count", *LABELS) and self.headed(found) == [column]
            needed &= found == "count" or not set(self.headed("type", "unit")) - {column}
            needed |= self.table.downloaded and heading in DOWNLOADED
            named = folded(unguarded(heading)) in keeping.names
            if found in keeping.put_away or (named and not needed):
                self.roles[column] = OWN

    def headed(self, *roles: str) -> list[int]:
        return [column for role in roles for column, found in self.roles.items() if found == role]

    def counts(self) -> list[int]:
        """The columns that could hold the count."""
        headed = self.headed("count")
        # "Size" may hold Small and Large, and "No." may only number the rows.
        named = [column for column in headed if column in self.numbers] or headed[-1:]
        likely = [column for column in named if not self._numbers_rows(column)]
        unknown = [column for column in self.numbers if not self.roles.get(column)]
        if named:
            return likely or sorted(named + unknown)
        possible = [
            column for column in self.numbers if self.roles.get(column) not in (*DETAILS, OWN)
        ]
        return [column for column in possible if not self._numbers_rows(column)] or possible

    def is_sure(self, counts: list[int]) -> bool:
        """A lone column of numbers is the count, unless its heading says something else."""
        if len(counts) != 1 or self.roles.get(counts[0], "count") != "count":
            return False
        return not (self._numbers_rows(counts[0]) and len(self.cells.get(counts[0], ())) > 1)

    def question(self, counts: list[int]) -> Question:
        options = tuple((str(column), self._label(column)) for column in counts)
        if self.table.headings:
            options += ((ONE_EACH, "None: each row is one soldier"),)
        return Question("count", "Which column holds the count?", options)

    def layout(self, count: int) -> dict[str, int]:
        """The column for each field of a Line that the table has."""
        layout = {"count": count}
        layout |= {detail: self.headed(detail)[0] for detail in DETAILS if self.headed(detail)}
        labels = [column for column in self.headed(*LABELS) if column != count]
        spare = [c for c in self.words if c != count and self.roles.get(c, "") in ("", "count")]
        spare = [c for c in spare if not all(map(is_statistic, self.cells[c]))] or spare
        if self.headings:
            # "Troops" heads the types as often as the counts.
            troops = [c for c in spare if self.headings.get(c, "").lower() == "troops"]
            names = self.headed("name", "unit")
            types = [c for c in labels if self.roles[c] != "name"] + troops + labels + spare
            if not self.table.downloaded:
                types.sort(key=lambda column: column not in self.words)
        else:
            spare = [c for c in spare if not all(map(_FIGURE_FIRST.match, self.cells[c]))] or spare
            names = types = [column for column in spare if column < count][::-1][:2] or spare[:1]
            after = [column for column in spare if column > count][:1]
            # "Red Hand, 60, Archers" ends with its type, but "Archers, 60, unpaid" does not.
            if after and self._likeness(after[0]) > self._likeness(types[0]):
                types = after
        if types:
            layout["type"] = types[0]
        if names := [column for column in names if column not in layout.values()]:
            layout["name"] = names[0]
        return layout

    def type_question(self, layout: dict[str, int]) -> Question | None:
        """With no headings, "Veteran Pikes, elite, 100" does not say which is the type."""
        chosen = layout.get("type")
        if self.headings or chosen is None or self._may_be_types(chosen):
            return None
        rivals = [c for c in self.words if c < chosen and self._may_be_types(c)]
        options = tuple((str(column), self._label(column)) for column in (*rivals, chosen))
        return Question("type", "Which column holds the type?", options) if rivals else None

    def _may_be_types(self, column: int) -> bool:
        cells = self.cells[column][:100]
        return any(sounds_like_troops(cell) and not is_statistic(cell) for cell in cells)

    def kept(self, layout: dict[str, int]) -> dict[str, int]:
        """By heading, the other columns that an import keeps."""
        kept: dict[str, int] = {}
        for column, heading in self.headings.items() if self.keeping else ():
            filled = column in self.cells and not self._numbers_rows(column)
            if column not in layout.values() and (filled or own_heading(heading).part):
                kept.setdefault(unguarded(self._as_written(column)), column)
        return kept

    def _as_written(self, column: int) -> str:
        top = self.table.headings
        exact = top and self.table.downloaded and "\n" not in top.written[column]
        return top.written[column].strip() if top and exact else self.headings[column]

    def unused(self, used: list[int]) -> list[str]:
        return [self._label(c) for c in sorted(self.cells) if c not in used]

    def side_by_side(self) -> bool:
        labels = [self.headings[column].lower() for column in self.headed(*LABELS)]
        return len(self.headed("count")) > 1 and len(set(labels)) < len(labels)

    def _likeness(self, column: int) -> tuple[int, int]:
        """How like types a column's cells are: they name troops, or failing that are plural."""
        cells = self.cells[column][:100]
        return sum(bool(TROOPS.search(c)) for c in cells), sum(c.endswith("s") for c in cells)

    def _numbers_rows(self, column: int) -> bool:
        cells = [cell.rstrip(".") for cell in self.cells.get(column, ())]
        if heading := self.headings.get(column):
            placed = column == min(self.headings) or len(self.headed("count")) > 1
            fits = placed and heading.lower().rstrip(".") in _ROW_NUMBERS
        else:
            fits = column == min(self.cells) and "2" in cells
        return (
            fits
            and all(cell.isdecimal() and len(cell) < 6 for cell in cells)
            and all(b in (1, a + 1) for a, b in pairwise([0, *map(int, cells)]))
        )

    def _label(self, column: int) -> str:
        heading = self.headings.get(column, f"Column {column + 1}")
        samples = [shortened(cell, 20) for cell in self.cells.get(column, ())[:3]]
        return f"{shortened(heading, 40)} ({', '.join(samples)})"
