"""The rosters as the lines of a download."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from campaign.models import Army, Campaign, UnitType
from campaign.reading import Line, in_cells
from campaign.roster.revising import unit_rows

RELATED = ("domain", "commander__army__domain", "place__domain", "destination")  # of an army


def army_cells(army: Army) -> dict[str, Any]:
    """What each of an army's lines says about it."""
    leader, place = army.commander, army.place
    return {
        "army": army.name,
        "domain": army.domain.name,
        "commander": leader.name if leader else "",
        "location": place.name if place else "",
        "destination": army.destination.name if army.destination else "",
        "morale": army.morale,
        "army_note": army.note,
        "army_hidden": army.hidden,
        "domain_hidden": army.domain.hidden,
        # What hides them may not come along, so they are hidden in their own right.
        "commander_hidden": leader and (leader.hidden or (leader.secret and not army.secret)),
        "location_hidden": place and place.secret,
    }


def roster_lines(campaign: Campaign, chosen: Iterable[int]) -> Iterator[Line]:
    armies = Army.objects.filter(pk__in=list(chosen))
    types = UnitType.objects.filter(campaign=campaign).in_bulk()
    units = defaultdict(list)
    for unit in unit_rows(army__in=armies, archived=False):
        units[unit.army].append(unit)
    for army in armies.select_related(*RELATED).order_by("pk"):
        cells = army_cells(army)
        if not units[army.pk]:
            yield Line(0, "", **cells)
        for unit in units[army.pk]:
            kind = types[unit.type]
            yield Line(
                count=unit.heads,
                type=kind.name,
                name=unit.name,
                value=kind.value,
                worth=kind.worth,
                wounded=unit.wounded,
                fields=in_cells(unit.fields),
                type_wage=kind.wage,
                key=unit.key,
                **cells,
            )
            cells["army_note"] = ""  # it may be long, so it is written once
