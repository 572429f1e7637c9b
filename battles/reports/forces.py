"""The two forces, with the working behind every figure that the audience may see."""

from battles.reports.parts import Force, Row
from battles.secrecy.sight import Sight
from battles.systems.table import system_of
from campaign.display.words import counted, labelled, listed, number
from rules.forces import Unit, by_type
from rules.state import State
from rules.values import SIDES, SideIndex


def unit_label(sight: Sight, index: SideIndex, unit: Unit) -> str:
    return labelled(unit.name, sight.troops(index, unit.heads, unit.type))


def troop_list(sight: Sight, index: SideIndex, units: list[Unit]) -> list[str]:
    return [
        sight.troops(index, sum(unit.heads for unit in alike), name)
        for name, alike in by_type(units).items()
    ]


def forces(state: State, sight: Sight) -> list[Force]:
    return [force(state, index, sight) for index in SIDES]


def force(state: State, index: SideIndex, sight: Sight) -> Force:
    side = state.sides[index]
    units, exact = sight.units(side.fighting), sight.exact[index]
    characters = [
        Row(each.name, f"Dodge {each.dodge}" if exact else "", hidden=each.key in sight.secret)
        for each in sight.characters(side.characters)
    ]
    domains = listed(dict.fromkeys(army.domain.name for army in sight.armies(side)))
    troops = troop_list(sight, index, units) or ["Strength unknown"]
    shown = Force(sight.names[index], sight.colours[index], domains, listed(troops), characters)
    if not (exact and units):
        shown.rows = [Row(text) for text in troops]
        return shown
    for unit in units:
        own = f" × {number(unit.multiplier)}" if unit.multiplier != 1 else ""
        label, secret = unit_label(sight, index, unit), unit.key in sight.secret
        shown.rows.append(Row(label, f"× {number(unit.value)}{own}", number(unit.total), secret))
    shown.heads = counted(sum(unit.heads for unit in units), "head")
    system_of(state).add_strength(shown, state, index, sight)
    return shown
