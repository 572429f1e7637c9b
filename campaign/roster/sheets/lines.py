"""The rosters as the lines of a download."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from campaign.hiding import Hidden, on_leaving
from campaign.models import Army, Campaign, UnitType
from campaign.readers import names_by_key
from campaign.reading import Line, in_cells
from campaign.reading.secrecy import OWN
from campaign.roster.revising import unit_rows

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


def roster_lines(campaign: Campaign, chosen: Iterable[int]) -> Iterator[Line]:
    armies = Army.objects.filter(pk__in=list(chosen))
    types = UnitType.objects.filter(campaign=campaign).in_bulk()
    units, names = defaultdict(list), names_by_key(campaign.pk)
    for unit in unit_rows(army__in=armies, archived=False):
        units[unit.army].append(unit)
    for army in armies.select_related(*RELATED).order_by("pk"):
        cells = army_cells(army, names)
        if not units[army.pk]:
            yield Line(0, "", **cells)
        for unit in units[army.pk]:
            kind, hidden = types[unit.type], by_name(unit.fields["hidden"], army.domain.key, names)
            yield Line(
                count=unit.heads,
                type=kind.name,
                name=unit.name,
                value=kind.value,
                worth=kind.worth,
                wounded=unit.wounded,
                fields=in_cells(unit.having(hidden=hidden).fields),
                type_wage=kind.wage,
                key=unit.key,
                **cells,
            )
            cells["army_note"] = ""  # it may be long, so it is written once
