"""Which of the campaign's types each row means, and what becomes of those that differ."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from campaign.display.words import number, unused_name
from campaign.fields.table import FIELDS
from campaign.groups import grouped
from campaign.models import Campaign, UnitType
from campaign.reading import Line
from campaign.roster.sheets.plans import Findings, RowPlan, TypePlan, tag
from campaign.roster.sheets.present import Named, Rosters, identity, plain, spelling
from campaign.roster.unit_types import ORDINARY_SOLDIER, also_called, stem
from campaign.rule_sets import uses

CHANGE = "change"  # a choice: the campaign's type takes the file's figures
_FIELDS = FIELDS["type"]


class Types:
    def __init__(self, rosters: Rosters, rows: Sequence[RowPlan], findings: Findings) -> None:
        self.rosters, self.rows, self.findings = rosters, rows, findings
        self.named = Named(sorted(rosters.known.all, key=lambda kind: kind.archived))
        self.taken = {kind.name.casefold() for kind in self.named.all}
        self.told: list[str] = []
        self._plans: dict[object, TypePlan] = {}
        for row in rows:
            row.type = self._plan(row)
        self.plans = list(dict.fromkeys(self._plans.values()))
        self.unsettled = [plan for plan in self.plans if not plan.settled]
        if self.unsettled:
            self._suggest()

    def _plan(self, row: RowPlan) -> TypePlan:
        line, own = row.line, self.rosters.types[row.source.type] if row.source else None
        strict = False
        if own and row.source:
            retyped = spelling(own.name) != spelling(line.type)
            old = [own] if retyped else []
            if retyped or not _fits(line, own):
                old += self.rosters.former_types(row.source.pk)
            # A downloaded row that was given another type still has the old one's figures.
            if any(_has_figures_of(line, kind) for kind in old):
                given = line.given - {"type_wage"}
                row.line = line = replace(line, value=None, worth=None, type_wage=None, given=given)
            own = None if retyped else own
        elif line.key:  # from another campaign, whose rules may read no figures
            strict = line.exact
        strict |= line.exact and line.value is not None
        written = (line.type, line.value, line.worth, strict, own and own.pk)
        if written not in self._plans:
            like = own or self._like(line, strict)
            same = like and identity(like.name, True) == identity(line.type, True)
            name = identity(line.type, True) if strict or same else stem(plain(line.type))
            key = (name, line.value, line.worth, like and like.pk)
            kind = like or UnitType(campaign=self.rosters.campaign, name=line.type)
            plan = TypePlan(tag(*key), line, like, kind, bool(like and _fits(line, like)))
            self._plans[written] = self._plans.setdefault(key, plan)
        return self._plans[written]

    def _like(self, line: Line, strict: bool) -> UnitType | None:
        """A download names its types to the letter, so its Bowmen are not Archers."""
        found = self.named.find(line.type)
        if strict:
            found = [t for t in found if identity(t.name, True) == identity(line.type, True)]
        like = found[0] if found else None if strict else self.rosters.known.match(line.type)
        if like and not _fits(line, like):
            # An earlier import may have made a type for these figures.
            earlier = self.named.find(
                _variant(self.rosters.campaign, line.type, **figures(line, like))
            )
            return next((kind for kind in earlier if _fits(line, kind)), like)
        return like

    def _suggest(self) -> None:
        """Changing the campaign's type is suggested unless it would surprise other units."""
        if self.findings.choices.adding or not any(row.line.army for row in self.rows):
            elsewhere = self.rosters.used
        else:
            elsewhere = self.rosters.types_outside({row.army.army.pk for row in self.rows} - {None})
        ways = Counter(plan.like.pk for plan in self.plans if plan.like)
        known = {row.type for row in self.rows if row.source}
        for plan in self.unsettled:
            if (like := plan.like) and stem(plain(like.name)) == stem(plain(plan.line.type)):
                alone = ways[like.pk] == 1 and (plan in known or like.pk not in elsewhere)
                plan.suggested = CHANGE if alone else ""

    def settle(self, plan: TypePlan, choice: str, value: Fraction, worth: Fraction) -> None:
        if choice == CHANGE:
            plan.amended |= {"value": value, "worth": worth}
        elif choice:
            plan.type = self.rosters.types[int(choice)]
        else:
            name = plan.line.type
            if name.casefold() in self.taken:
                variant = _variant(self.rosters.campaign, name, value=value, worth=worth)
                name = unused_name(variant, self.taken)
            self.taken.add(name.casefold())
            campaign = self.rosters.campaign
            plan.type = UnitType(campaign=campaign, name=name, value=value, worth=worth)

    def finish(self) -> None:
        """Once all are settled, gather what changes about each type on one plan."""
        for rows in grouped(self.rows, lambda row: id(row.type.type)).values():
            plans = list(dict.fromkeys(row.type for row in rows))
            first, kind = plans[0], plans[0].type
            wanted: dict[str, Any] = {}
            for field in ("value", "worth"):
                given = [plan.amended[field] for plan in plans if field in plan.amended]
                if given:
                    wanted[field] = self.findings.agreed(
                        kind.name, f"its {_FIELDS[field].noun}", given
                    )
            if wages := {row.line.type_wage for row in rows if "type_wage" in row.line.given}:
                edited = sorted(wages - {kind.wage, None}, key=str)
                if edited or wages == {None}:
                    wanted["wage"] = self.findings.agreed(kind.name, "the type’s wage", edited)
            respelt = first.line.exact and first.line.type.casefold() == kind.name.casefold()
            if respelt and kind.pk and kind.pk not in self.rosters.used:
                wanted["name"] = first.line.type
            wanted = {f: now for f, now in wanted.items() if now != getattr(kind, f)}
            if told := [_FIELDS[f].compared(getattr(kind, f), now) for f, now in wanted.items()]:
                self.told.append(f"{kind}: {', '.join(told)}")
            words = (plan.line.type for plan in plans if not plan.like)
            if kind.pk and (names := also_called(kind, words)) != kind.other_names:
                wanted["other_names"] = names
            for row in rows:
                row.type = first
            for plan in plans:
                plan.amended = wanted if plan is first else {}


def figures(line: Line, like: UnitType | None) -> dict[str, Fraction]:
    usual = {"value": like.value, "worth": like.worth} if like else ORDINARY_SOLDIER
    return {f: usual[f] if getattr(line, f) is None else getattr(line, f) for f in usual}


def _fits(line: Line, kind: UnitType) -> bool:
    return line.value in (None, kind.value) and line.worth in (None, kind.worth)


def _has_figures_of(line: Line, kind: UnitType) -> bool:
    """Those that its download has, which go by the campaign's rules."""
    if given := line.given & {"value", "worth"}:
        return all(line[field] == getattr(kind, field) for field in given)
    return bool(line.type_wage == kind.wage)


def _variant(campaign: Campaign, name: str, **its: Fraction) -> str:
    shown = ", ".join(number(figure) for field, figure in its.items() if uses(campaign, field))
    return f"{name[:60]} ({shown})"[:100] if shown else name
