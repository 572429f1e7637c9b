"""The two forces, with the working behind every figure that the audience may see."""

from fractions import Fraction
from math import ceil

from battles.reports.parts import Force, Gauge, Row
from battles.reports.sight import Sight
from campaign.words import counted, labelled, listed, number
from rules.attrition.events import Grind
from rules.forces import Side, Unit, by_type
from rules.state import State
from rules.twelve_d20.events import Melee
from rules.twelve_d20.strength import advantage, unit_value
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
    subtotal = Fraction(0)
    for unit in units:
        subtotal += (value := unit_value(unit))
        own = f" × {number(unit.multiplier)}" if unit.multiplier != 1 else ""
        label, secret = unit_label(sight, index, unit), unit.key in sight.secret
        shown.rows.append(Row(label, f"× {number(unit.value)}{own}", number(value), secret))
    shown.heads = counted(sum(unit.heads for unit in units), "head")
    if isinstance(state, Grind):
        _add_manpower(shown, state, index, subtotal, sight.whole[index])
    else:
        _add_value(shown, side, subtotal)
        if isinstance(state, Melee) and sight.whole[index] and state.values[index]:
            shown.total = Row("Army value", "", number(state.values[index]))
    return shown


def _add_value(shown: Force, side: Side, subtotal: Fraction) -> None:
    shown.rows += [Row(each.name, f"× {number(each.amount)}") for each in side.modifiers]
    if side.plan != 1:
        shown.rows.append(Row("Plan", f"× {number(side.plan)}"))
    shown.total = Row("Army value", "", number(subtotal * advantage(side)))


def _add_manpower(
    shown: Force, state: Grind, index: SideIndex, worth: Fraction, whole: bool
) -> None:
    scale, start = state.setup.scale, state.start[index]
    shown.rows += [
        Row(m.name, f"+ {number(m.amount)} to rolls") for m in state.sides[index].modifiers
    ]
    manpower = start if whole and start else ceil(worth / scale)
    shown.total = Row("Manpower", f"÷ {scale:,}" if scale > 1 else "", number(manpower))
    if whole and start:
        shown.gauge = Gauge(state.left[index], start)
