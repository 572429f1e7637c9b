"""Which of the campaign's own columns each heading fills, and which columns are new."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from campaign.amounts import MAX_MONEY, signed_amount, too_fine
from campaign.display.words import MAX_NAME, listed, number, shortened
from campaign.fields.own import MAX_COLUMNS
from campaign.groups import grouped
from campaign.models import Column
from campaign.reading.own_headings import own_heading
from campaign.roster.sheets.plans import Findings, RowPlan, tag
from campaign.roster.sheets.present import Named, Rosters, identity

WORDS, NUMBER = "words", "number"  # what a column holds, unless it is a kind of total


@dataclass(eq=False)
class ColumnPlan:
    tag: str
    column: Column  # one that is new has no pk, and is as suggested until it is settled
    headings: dict[str, str] = field(default_factory=dict)  # each with the part that it names
    samples: Sequence[str] = ()
    kept: bool = True
    why_not: str = ""  # it is suggested that it be left out

    @property
    def holds(self) -> str:
        return (self.column.total or NUMBER) if self.column.numeric else WORDS

    def written(self, row: RowPlan, *parts: str) -> str | None:
        """The row's cell, or None if the sheet does not say. Only a download says "nothing"."""
        headings = (h for h, part in self.headings.items() if not parts or part in parts)
        cells = [row.line.own[each] for each in headings if each in row.line.own]
        return max(reversed(cells), key=bool) if any(cells) or (cells and row.line.exact) else None


def figure_in(cell: str) -> str | None:
    """As a column of numbers keeps it, if it can."""
    amount = signed_amount(cell)
    return None if amount is None or abs(amount) > MAX_MONEY or too_fine(amount) else number(amount)


class OwnColumns:
    """Settle each of `new`, and then call `finish`."""

    def __init__(self, rosters: Rosters, rows: Sequence[RowPlan], findings: Findings) -> None:
        self.rosters, self.rows, self.findings = rosters, rows, findings
        headings = dict.fromkeys(heading for row in rows for heading in row.line.own)
        present = Named(rosters.columns.by_key.values() if headings else ())
        self.room = MAX_COLUMNS - len(present.all)
        plans: dict[str, ColumnPlan] = {}
        for heading in headings:
            name, part, *_ = own_heading(heading)
            found = present.find(name)
            column = found[0] if found else Column(campaign=rosters.campaign, name=name)
            key = column.key if found else identity(name, bool(part))
            if "place" in (column.part, part):
                findings.remarks.append(f"“{name}” is a column of places. Give it another heading.")
            else:
                plans.setdefault(key, ColumnPlan(tag(key), column)).headings[heading] = part
        self.plans = list(plans.values())
        self.new = [plan for plan in self.plans if not plan.column.pk]
        for plan in self.new:
            self._suggest(plan)
        for plan in [plan for plan in self.new if plan.kept][self.room :]:
            plan.kept, plan.why_not = False, f"A campaign can have {MAX_COLUMNS} of its own."

    def _suggest(self, plan: ColumnPlan) -> None:
        column, first = plan.column, own_heading(next(iter(plan.headings)))
        cells = list(dict.fromkeys(filter(None, map(plan.written, self.rows))))
        plan.samples = [shortened(cell, 20) for cell in cells[:3]]
        if first.part:
            column.part = "type" if "type" in plan.headings.values() else first.part
            column.numeric, column.total = not first.words, first.total
        else:
            column.part, column.numeric = self._constant_within(plan), all(map(figure_in, cells))
        if max(map(len, [column.name, *cells])) > MAX_NAME:
            plan.kept, plan.why_not = False, f"It has text of over {MAX_NAME} characters."

    def _constant_within(self, plan: ColumnPlan) -> str:
        """The widest kind of thing whose rows always agree. Rows that stand alone show nothing."""
        owners: dict[str, Callable[[RowPlan], Hashable]] = {
            "unit": lambda row: row,
            "army": lambda row: row.army,
            "type": lambda row: row.type,
            "domain": lambda row: row.army.domain,
        }
        rows = [row for row in self.rows if row.line.type]
        if not any(row.line.domain for row in rows):
            del owners["domain"]
        groups = {part: grouped(rows, owner).values() for part, owner in owners.items()}
        cells = {row: figure_in(cell := plan.written(row) or "") or cell for row in rows}
        constant = (
            part
            for part, each in groups.items()
            if all(len({cells[row] for row in own}) == 1 for own in each)
        )
        return min(constant, key=lambda part: len(groups[part]))

    def settle(self, plan: ColumnPlan, part: str, holds: str) -> None:
        """With no part, it is left out."""
        column, plan.kept = plan.column, bool(part)
        column.part, column.numeric = part or column.part, holds != WORDS
        totalled = holds not in (WORDS, NUMBER) and part in ("type", "unit")
        column.total = holds if totalled else ""

    def finish(self) -> None:
        if (over := len(self.added) - self.room) > 0:
            self.findings.problems.append(
                f"A campaign can have {MAX_COLUMNS} columns of its own. Leave out {over} more."
            )
        if long := [f"“{shortened(c.name, 60)}”" for c in self.added if len(c.name) > MAX_NAME]:
            self.findings.problems.append(f"Shorten {listed(long)} to {MAX_NAME} characters.")

    @property
    def added(self) -> list[Column]:
        return [plan.column for plan in self.new if plan.kept]

    def of(self, *parts: str) -> list[ColumnPlan]:
        return [plan for plan in self.plans if plan.kept and plan.column.part in parts]
