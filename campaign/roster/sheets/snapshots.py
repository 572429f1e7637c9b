"""The rosters as a download has them: now, or as the ledger says that they were."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from django.db.models import Exists, OuterRef, Q, Sum

from campaign.fields.own import is_own
from campaign.fields.table import UNIT_FIELDS
from campaign.ledger.effects import Sets
from campaign.ledger.kinds import KINDS, with_effects
from campaign.models import (
    Amendment,
    Appointment,
    Archival,
    Army,
    Assignment,
    Campaign,
    Character,
    Column,
    Defection,
    Domain,
    Entry,
    Move,
    Place,
    Retyping,
    Unit,
    UnitType,
)
from campaign.reading import Line
from campaign.roster.revising import UnitRow, unit_rows
from campaign.roster.sheets.lines import Layout, by_name
from campaign.roster.sheets.present import Named

_ROWS = (Army, Domain, UnitType, Character, Place, Column)
_RECORDS = (Amendment, Appointment, Archival, Assignment, Defection, Move, Retyping)


class Snapshot:
    """Its rows are copies, and are never saved."""

    def __init__(
        self, campaign: Campaign, rows: dict[Any, dict[int, Any]], units: dict[int, UnitRow]
    ) -> None:
        self.campaign, self.rows, self.units = campaign, rows, units
        self.armies: dict[int, Army] = rows[Army]
        for army in self.armies.values():
            army.domain = rows[Domain][army.domain_id]
            army.commander = rows[Character].get(army.commander_id or 0)
            army.place = rows[Place].get(army.place_id or 0)
            army.destination = rows[Place].get(army.destination_id or 0)
        for character in rows[Character].values():
            character.army = self.armies.get(character.army_id)
        self.named = {m: Named(r for r in rows[m].values() if not r.archived) for m in _ROWS}
        self.layout = Layout(campaign, self.named[Column].all)
        self._names = {domain.key: domain.name for domain in rows[Domain].values()}
        self.unmustered: set[int] = set()  # units whose first entry was still to come
        self._army_lines: dict[int, Line] = {}

    def has(self, unit: int) -> bool:
        return not (self.units[unit].archived or self.armies[self.units[unit].army].archived)

    def army_line(self, army: int) -> Line:
        if army not in self._army_lines:
            self._army_lines[army] = self.layout.army_line(self.armies[army], self._names)
        return self._army_lines[army]

    def unit_line(self, unit: UnitRow) -> Line:
        hidden = by_name(unit.fields["hidden"], self.armies[unit.army].domain.key, self._names)
        kind = self.rows[UnitType][unit.type]
        return self.layout.unit_line(self.army_line(unit.army), unit, kind, hidden)

    def rank(self, unit: int) -> tuple[bool, int, int]:
        """Sorts units as their army lists them."""
        position = self.units[unit].position
        return position is None, position or 0, unit

    def just_after(self, posting: int) -> "Snapshot":
        """A field was what its first later record found, and a sum lacked the later entries."""
        rows = {model: {pk: copy(r) for pk, r in own.items()} for model, own in self.rows.items()}
        units = dict(self.units)
        # Lines that are set apart from a passing of time were posted when it was.
        later = Q(posting__campaign=self.campaign, posting__gt=posting)
        later &= Q(posting__part_of=None) | Q(posting__part_of__gt=posting)
        for (model, pk, field), was in {e.key: e.was for e in _latest_first(later)}.items():
            if model is Unit:
                units[pk] = _unit_with(units[pk], field, was)
            elif is_own(field):
                rows[model][pk].own = rows[model][pk].own | {field: was}
            elif field == "position":
                rows[model][pk].place_id = was.place_id
                rows[model][pk].destination_id = was.destination_id
            else:
                setattr(rows[model][pk], field, was)
        entries = Entry.objects.filter(later, unit__isnull=False).values_list("unit")
        for pk, heads, wounded in entries.annotate(fit=Sum("heads"), hurt=Sum("wounded")):
            unit = units[pk]
            units[pk] = unit._replace(heads=unit.heads - heads, wounded=unit.wounded - wounded)
        then = Snapshot(self.campaign, rows, units)
        earlier = Entry.objects.filter(unit=OuterRef("unit")).exclude(later)
        then.unmustered = set(entries.exclude(Exists(earlier)).values_list("unit", flat=True))
        return then


def snapshot_of(campaign: Campaign) -> Snapshot:
    rows = {m: m._default_manager.filter(campaign=campaign).order_by("pk").in_bulk() for m in _ROWS}
    return Snapshot(campaign, rows, {unit.pk: unit for unit in unit_rows(campaign=campaign)})


def _latest_first(wanted: Q) -> Iterator[Sets]:
    for model in _RECORDS:
        records = with_effects(model, wanted).select_related("posting")
        for record in sorted(records, key=lambda r: (r.posting.order, r.pk), reverse=True):
            yield from (e for e in KINDS[model].effects(record) if isinstance(e, Sets))


def _unit_with(unit: UnitRow, field: str, value: Any) -> UnitRow:
    if field in UNIT_FIELDS or is_own(field):
        return unit.having(**{field: value})
    return unit._replace(**{field.removesuffix("_id"): value})
