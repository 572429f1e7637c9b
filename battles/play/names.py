"""Every name in a battle that the referee may correct."""

from typing import NamedTuple

from battles.replay.corrections import type_key
from battles.replay.record import Record
from battles.values.hiding import SHORT_NAMES, SIDE_NAMES, SITE
from rules.values import SIDES, SideIndex


class Named(NamedTuple):
    kind: str
    name: str
    side: SideIndex | None = None


def names_in(record: Record) -> dict[str, Named]:
    """By the key that a correction is stored under. Each unit has one for its type."""
    battle, names = record.battle, {}
    for index in SIDES:
        side = record.state.sides[index]
        names[SIDE_NAMES[index]] = Named("side", side.name, index)
        names[SHORT_NAMES[index]] = Named("short", battle.names.get(SHORT_NAMES[index], ""), index)
        names |= {army.key: Named("army", army.name, index) for army in side.armies}
        names |= {army.domain.key: Named("domain", army.domain.name) for army in side.armies}
        names |= {each.key: Named("character", each.name, index) for each in side.characters}
        names |= {unit.key: Named("unit", unit.name, index) for unit in side.units}
        names |= {type_key(unit): Named("type", unit.type) for unit in side.units}
    if battle.site_name:
        names[SITE] = Named("place", battle.site_called)
    return names
