"""How a sheet differs from the rosters. The preview shows it, and `saving.py` posts it."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from campaign.amounts import MAX_AMOUNT, too_fine
from campaign.columns import Columns
from campaign.display.prose import MAX_PROSE
from campaign.display.words import MAX_NAME, counted, labelled, listed, number, shortened, troops
from campaign.fields.kinds import Words, change
from campaign.fields.table import UNIT_FIELDS
from campaign.hiding import Hidden
from campaign.models import Campaign
from campaign.reading import Line, as_written
from campaign.reading.line import IN_CELLS
from campaign.reading.wages import Terms
from campaign.roster.revising import UnitRow
from campaign.roster.sheets.armies import Armies
from campaign.roster.sheets.catching_up import CaughtUp
from campaign.roster.sheets.former_names import rename
from campaign.roster.sheets.matching import Matcher, name_by_unit
from campaign.roster.sheets.own_cells import OwnCells
from campaign.roster.sheets.own_columns import OwnColumns
from campaign.roster.sheets.plans import ArmyPlan, Choices, Findings, RowPlan, tag
from campaign.roster.sheets.present import Rosters, plain, spelling
from campaign.roster.sheets.types import Types
from rules.values import MAX_HEADS

_LONGEST = {"commander": MAX_NAME, "location": MAX_NAME, "army_note": MAX_PROSE} | {
    name: kind.most for name in IN_CELLS if isinstance(kind := UNIT_FIELDS[name].kind, Words)
}
MOST_RATES = 10


class Difference:
    """Settle `types.unsettled`, `columns.new` and `rates`, and `compare`. Nothing is saved."""

    def __init__(
        self, campaign: Campaign, columns: Columns, lines: Sequence[Line], choices: Choices
    ) -> None:
        self.choices, self.findings = choices, Findings(choices)
        self.written, self.since = lines, CaughtUp(campaign, lines, self.findings)
        self.lines = lines = self.since.lines
        keys = {line.key for line in lines if line.key}
        self.rosters = rosters = Rosters(campaign, columns, keys, choices.army)
        rows = [RowPlan(line, *rosters.by_key.get(line.key, ())[:1]) for line in lines]
        if not self.since.stamped:
            rename(rosters, rows, self.findings)
        self.rows = [row for row in rows if row.line.type]
        self.armies = Armies(rosters, rows, self.findings)
        for plan in self.armies.plans:
            name_by_unit(rosters, plan)
        self.types = Types(rosters, self.rows, self.findings)
        self.columns = OwnColumns(rosters, rows, self.findings)
        self.cells = OwnCells(self.columns, self.armies, self.types)
        self.rates: dict[Terms, Fraction | None] = dict.fromkeys(
            filter(None, map(self._other_terms, lines))
        )
        self._check()

    def _other_terms(self, line: Line) -> Terms | None:
        """Those of its wage, unless they are the campaign's."""
        campaign = self.rosters.campaign
        usual = Terms(campaign.coin, campaign.period)
        terms = line.terms.or_else(usual)
        return None if terms.are(usual) or not line["wage"] else terms

    def _check(self) -> None:
        for line in self.lines:
            self.findings.remarks += line.doubts
            for field, most in _LONGEST.items():
                if len(text := line[field]) > most:
                    self.findings.problems.append(
                        f"“{shortened(text, 60)}” is over {most:,} characters long. Shorten it."
                    )
        if len(self.rates) > MOST_RATES:
            some = listed(map(str, list(self.rates)[:4]))
            self.findings.problems.append(f"The wages are in {some}, and more. Use one coin.")

    def compare(self) -> None:
        self.types.finish()
        if not self.choices.adding:
            Matcher(self.rosters, self.armies.plans, self.findings, self.since.unseen).match()
        self.columns.finish()
        self.cells.fill()
        keys = set(self.rosters.by_key)
        for row in self.rows:
            row.now = self._wanted(row, "" if row.line.key in keys else row.line.key)
            keys.add(row.line.key)
            row.told = self._changes(row, row.was) if row.was else self._details(row)
            if row.now.heads + row.now.wounded > MAX_HEADS:
                self.findings.problems.append(
                    f"{self.label(row)} would pass {MAX_HEADS:,} heads, with its wounded. Split it."
                )
        for plan in self.armies.plans:
            self._order(plan)
        self.findings.remarks[:] = dict.fromkeys(self.findings.remarks)

    def _wanted(self, row: RowPlan, key: str) -> UnitRow:
        line, given = row.line, row.line.given
        was = row.was or UnitRow(0, 0, key=key).having(name=line.name)
        fields = {
            name: line[name]
            for name in given.intersection(IN_CELLS)
            if line[name] != (as_written(old) if isinstance(old := was.fields[name], str) else old)
        }
        fields |= {"wage": self._wage(row, was), "hidden": self._hidden(row, was)}
        fields |= self.cells.of_unit(row, was)
        # Where the name is how the unit was found, another spelling of it is no change.
        same = spelling if row.source else plain
        if (line.name or (row.source and "name" in given)) and same(line.name) != same(was.name):
            fields["name"] = line.name
        wounded = line.wounded if line.wounded or "wounded" in given else was.wounded
        return was._replace(heads=line.count, wounded=wounded).having(**fields)

    def _hidden(self, row: RowPlan, was: UnitRow) -> Hidden:
        said, given = self.armies.by_key(row.line["hidden"], row.army.domain), row.line.given
        hidden: Hidden = was.fields["hidden"]
        if not row.was:
            names = row.army.army.name, row.line.name, row.type.type.name
            secrets = self.rosters.secret_units
            hidden = secrets.get(row.line.key) or secrets.get(tuple(map(plain, names)), False)
        if not (said or "hidden" in given):
            return hidden
        # A sheet with one Hidden column marks all the units of a hidden army.
        if said and row.was and "army_hidden" not in given and self.rosters.army[was.army].secret:
            return hidden
        return self.findings.hidden(f"{self.label(row)} ({row.army.army})", hidden, said)

    def _wage(self, row: RowPlan, was: UnitRow) -> Fraction | None:
        line = row.line
        wage: Fraction | None = line["wage"]
        own: Fraction | None = was.fields["wage"]
        if "wage" not in line.given:
            return own
        terms = self._other_terms(line)
        if wage is None or (line.exact and not terms):
            return wage
        if terms:
            if (rate := self.rates[terms]) is None:
                return own
            wage *= rate
        if self.choices.whole_wages and not line.exact:
            if not (
                everyone := line.count + (line.wounded if "wounded" in line.given else was.wounded)
            ):
                return own
            wage /= everyone
        if wage > MAX_AMOUNT:
            self.findings.problems.append(
                f"{self.label(row)} would have a wage of over {MAX_AMOUNT:,}."
            )
        if too_fine(wage):
            wage = round(wage, 4)
        usual = row.type.amended.get("wage", row.type.type.wage)
        return None if wage == usual and wage != own else wage

    def _changes(self, row: RowPlan, was: UnitRow) -> list[str]:
        now, told = row.now, []
        if was.army != row.army.army.pk:
            told.append(f"moved from {self.rosters.army[was.army]}")
        if was.type != row.type.type.pk:
            told.append(change("type", self.rosters.types[was.type].name, row.type.type.name))
        if was.heads != now.heads:
            told.insert(0, f"{number(was.heads)} → {number(now.heads)}")
        if was.wounded != now.wounded:
            told.append(change("wounded", was.wounded, now.wounded))
        for name, field in (UNIT_FIELDS | self.cells.unit_fields).items():
            if (old := was.fields.get(name, "")) != (new := now.fields.get(name, "")):
                told.append(self._known_to(now, name) or field.compared(old, new))
        return told

    def _known_to(self, unit: UnitRow, field: str) -> str:
        """The table of fields has no names for those who know of it."""
        hidden = unit.fields[field]
        return self.armies.by_name(hidden) if isinstance(hidden, tuple) else ""

    def _details(self, row: RowPlan) -> list[str]:
        now, kind = row.now, row.type.type
        told = [
            number(now.heads),
            now.wounded and f"{number(now.wounded)} wounded",
            row.line.type != kind.name and f"as {kind}",
            *(
                self._known_to(now, name) or UNIT_FIELDS[name].stated(now.fields[name])
                for name in IN_CELLS
            ),
            *(f.stated(now.fields.get(name, "")) for name, f in self.cells.unit_fields.items()),
        ]
        return [each for each in told if isinstance(each, str) and each]

    def _order(self, plan: ArmyPlan) -> None:
        """A download's rows give the order. Units that it lacks keep their places."""
        if self.choices.adding or not any(row.line.key for row in plan.rows):
            return
        staying: dict[int, RowPlan | UnitRow] = {u.pk: u for u in (*plan.absent, *plan.unseen)}
        staying |= {r.was.pk: r for r in plan.units if r.was and r.was.army == plan.army.pk}
        present = self.rosters.by_army.get(plan.army.pk, ())
        unsorted = [staying[unit.pk] for unit in present if unit.pk in staying]
        unsorted += [r for r in plan.units if not (r.was and r.was.army == plan.army.pk)]
        queue = iter(plan.units)
        order = [next(queue) if isinstance(each, RowPlan) else each for each in unsorted]
        if order != unsorted:
            plan.order = order
            plan.told.append("Units in the file’s order")

    def label(self, row: RowPlan) -> str:
        return labelled(row.line.name, row.line.type)

    def label_of(self, unit: UnitRow) -> str:
        return labelled(unit.name, troops(unit.heads, self.rosters.types[unit.type].name))

    def drops(self, unit: UnitRow) -> bool:
        return self.choices.drop_all or str(unit.pk) in self.choices.dropped

    def state_of(self, row: RowPlan) -> str:
        if row.was:
            return "changed" if row.told else "unchanged"
        return "unclear" if row.unsure else "new"

    def counts(self) -> Counter[str]:
        counts = Counter(map(self.state_of, self.rows))
        counts["absent"] = sum(len(plan.absent) for plan in self.armies.plans)
        return counts

    def touches(self, plan: ArmyPlan) -> bool:
        return bool(not plan.army.pk or plan.told or any(row.told for row in plan.rows))

    def untouched(self) -> list[str]:
        plans = self.armies.plans
        return [plan.army.name for plan in plans if not (self.touches(plan) or plan.absent)]

    @property
    def changes_nothing(self) -> bool:
        """Apart from any absent units that are ticked."""
        amended = self.columns.added or any(plan.amended for plan in self.types.plans)
        return not (amended or any(map(self.touches, self.armies.plans)))

    def outcome(self) -> str:
        counts = self.counts()
        counts["archived"] = sum(self.drops(u) for plan in self.armies.plans for u in plan.absent)
        if counts["new"] == len(self.rows) > 0 and not counts["archived"]:
            return f"Imported {counted(counts['new'], 'unit')}."
        told = [
            f"{counts[each]:,} {each}" for each in ("new", "changed", "archived") if counts[each]
        ]
        return "The rosters are updated." + (f" Units: {listed(told)}." if told else "")

    def digest(self) -> str:
        """Differs if the text, the rosters or what is matched to what has changed."""
        armies = [(p.army.pk, p.army.name, p.domain.domain.name) for p in self.armies.plans]
        pairs = [row.was and row.was.pk for row in self.rows]
        # A set's order differs from one process to the next.
        lines = [[*(vars(line) | {"given": sorted(line.given)}).values()] for line in self.written]
        state = (
            self.rosters.state(),
            self.findings.warnings,
            [p.column.pk for p in self.columns.plans],
        )
        return tag(lines, armies, pairs, state, self.choices.whole_wages)
