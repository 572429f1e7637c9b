"""The rosters as the lines of a download."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from campaign.columns import field_of
from campaign.fields.table import Field
from campaign.hiding import Hidden, on_leaving
from campaign.models import Army, Campaign, Column, UnitType
from campaign.readers import names_by_key
from campaign.reading import DOWNLOADED, Line, as_written, in_cells
from campaign.reading.download import own_cell
from campaign.reading.own_headings import OwnHeading
from campaign.reading.secrecy import OWN
from campaign.reading.stamps import Stamp, note_mark, posting_mark
from campaign.roster.revising import UnitRow, unit_rows
from campaign.rule_sets import uses

RELATED = ("domain", "commander__army__domain", "place", "destination")  # of an army


def by_name(hidden: Hidden, owner: str, names: Mapping[str, str]) -> Hidden:
    """As a sheet has it. `owner` is a domain's key, and `names` are by key."""
    if isinstance(hidden, bool):
        return hidden
    return (
        (OWN,)
        if hidden == (owner,)
        else tuple(sorted(names[k] for k in hidden if k in names)) or True
    )


def army_cells(army: Army, names: Mapping[str, str]) -> dict[str, Any]:
    """What each of an army's lines says about it."""
    leader, place = army.commander, army.place
    # What hides a commander may not come along, so they are hidden in their own right.
    cover = leader.army.secret if leader and leader.army else False
    hidden = {
        "army_hidden": army.hidden,
        "domain_hidden": army.domain.hidden,
        "commander_hidden": leader and on_leaving(leader.hidden, cover, army.secret),
        "location_hidden": place and place.hidden,
    }
    return {
        "army": army.name,
        "domain": army.domain.name,
        "commander": leader.name if leader else "",
        "location": place.name if place else "",
        "destination": army.destination.name if army.destination else "",
        "morale": army.morale,
        "army_note": army.note,
        **{cell: each and by_name(each, army.domain.key, names) for cell, each in hidden.items()},
    }


class Layout:
    """The columns of a campaign's download."""

    def __init__(self, campaign: Campaign, columns: Iterable[Column]) -> None:
        self.headings = [heading for heading, name in DOWNLOADED.items() if uses(campaign, name)]
        # By heading, each of its own with whose cell it has. A unit may override its type's.
        self.own: dict[str, tuple[Field, str]] = {}
        for column in (each for each in columns if each.part != "place"):
            field = field_of(column)
            heading = OwnHeading(column.name, column.part, not column.numeric, field.total)
            self.own[str(heading)] = field, column.part
            if column.part == "type":
                self.own[str(OwnHeading(column.name, "unit", heading.words))] = field, "unit"

    def _own(self, **cells: Mapping[str, Any]) -> dict[str, Any]:
        return {
            heading: own_cell(field, cells[part].get(field.name, ""))
            for heading, (field, part) in self.own.items()
            if part in cells
        }

    def army_line(self, army: Army, names: Mapping[str, str]) -> Line:
        own = self._own(army=army.own, domain=army.domain.own)
        return Line(0, "", **army_cells(army, names), own=own)

    def unit_line(
        self,
        of_army: Line,
        unit: UnitRow,
        kind: UnitType,
        hidden: Hidden,
        stamp: Stamp | None = None,
    ) -> Line:
        its: dict[str, Any] = {
            "count": unit.heads,
            "type": kind.name,
            "name": unit.name,
            "value": kind.value,
            "worth": kind.worth,
            "wounded": unit.wounded,
            "fields": in_cells(unit.having(hidden=hidden).fields),
            "type_wage": kind.wage,
            "key": unit.key,
            "stamp": stamp,
            "own": {**of_army.own, **self._own(type=kind.own, unit=unit.fields)},
        }
        return Line(**vars(of_army) | its)


def roster_lines(campaign: Campaign, chosen: Iterable[int], layout: Layout) -> Iterator[Line]:
    armies = Army.objects.filter(pk__in=list(chosen))
    latest = campaign.postings.order_by("pk").values_list("key", flat=True).last()
    types = UnitType.objects.filter(campaign=campaign).in_bulk()
    units, names = defaultdict(list), names_by_key(campaign.pk)
    for unit in unit_rows(army__in=armies, archived=False):
        units[unit.army].append(unit)
    mark = latest and posting_mark(latest)

    def stamp(note: str, army: Army) -> Stamp | None:
        notes = note_mark(as_written(note)), note_mark(as_written(army.note))
        return Stamp(mark, *notes) if mark else None

    for army in armies.select_related(*RELATED).order_by("pk"):
        line = layout.army_line(army, names)
        if not units[army.pk]:
            yield replace(line, stamp=stamp("", army))
        for unit in units[army.pk]:
            hidden = by_name(unit.fields["hidden"], army.domain.key, names)
            its = stamp(unit.fields["note"], army)
            yield layout.unit_line(line, unit, types[unit.type], hidden, its)
            if line.army_note:  # it may be long, so it is written once
                line = replace(line, army_note="")
