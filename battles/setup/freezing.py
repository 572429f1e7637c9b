"""From a plan to the battle's own copy of both sides."""

from collections.abc import Callable, Collection
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from battles.setup.keys import Keys
from battles.setup.plan import BattlePlan, ChosenForce
from battles.systems.table import SYSTEMS
from campaign import models
from rules.forces import USUAL_MORALE, Army, Character, Side, Unit
from rules.state import Setup
from rules.values import SIDES, RuleError, SideIndex


class FrozenForce(NamedTuple):
    units: tuple[Unit, ...]
    armies: tuple[Army, ...]
    characters: tuple[Character, ...]


def freeze(plan: BattlePlan, keys: Keys) -> Setup:
    first, second = (side.force for side in plan.sides)
    both = [str(army) for army in first.armies if army in second.armies]
    both += [str(each) for each in first.characters if each.pk and each in second.characters]
    if both:
        raise RuleError(f"{both[0]} cannot be on both sides.")
    sides, options = (_side(plan, 0, keys), _side(plan, 1, keys)), plan.options
    setup = Setup(
        plan.system,
        sides,
        options.house,
        plan.paper,
        options.scale,
        game=options.game,
        measure=options.measure,
    )
    if plan.paper:
        return setup
    party = options.party
    if party == "with the players":
        party = next((index for index in SIDES if sides[index].players), None)
    return replace(setup, all_or_nothing=options.all_or_nothing, party=party, zones=options.zones)


def freeze_force(force: ChosenForce, keys: Keys) -> FrozenForce:
    armies = {army.pk: keys.army(army) for army in force.armies}
    units = [
        Unit(
            keys.key(
                "unit",
                unit.pk,
                unit.hidden or (unit.army in armies and armies[unit.army].key in keys.hidden),
            ),
            unit.type,
            unit.heads,
            unit.value,
            unit.multiplier,
            unit.name,
            armies[unit.army].key if unit.army else "",
            walls=unit.walls,
        )
        for unit in force.units
    ]
    characters, commanders = [], {(army.pk, army.commander_id) for army in force.armies}
    for each in force.characters:
        army = armies.get(each.army_id or 0)
        key = keys.key("character", each.pk, each.hidden or bool(army and army.key in keys.hidden))
        if each.pk and each.army and not army:
            keys.came_from(key, each.army)
        leads = bool(each.pk) and (each.army_id, each.pk) in commanders
        characters.append(
            Character(key, each.name, each.dodge, each.player, army.key if army else "", leads)
        )
    return FrozenForce(tuple(units), tuple(armies.values()), tuple(characters))


def _side(plan: BattlePlan, index: SideIndex, keys: Keys) -> Side:
    chosen, system = plan.sides[index], SYSTEMS[plan.system]
    given, site, force = chosen.circumstances, plan.site, chosen.force
    ticked = given.ticked
    own = system.defences(site.name, site.defence, site.stronghold) if site else None
    if site and own and _defender(plan, site) == index:
        # A place is the fort or the stronghold, so ticking that too must not count it twice.
        ticked = tuple(each for each in ticked if each != system.MODIFIERS.fortified)
        outside = _outside(plan, force)
        if outside and system.MODIFIERS.multiplies:
            force = multiplied(force, own.amount, lambda army: army not in outside)
        elif any(unit.army not in outside for unit in force.units):
            ticked = (*ticked, own)
    units, armies, characters = freeze_force(force, keys)
    morale = _morale(chosen.force) if given.morale is None else given.morale
    return Side(
        units,
        chosen.name,
        armies,
        characters,
        players=chosen.players or any(each.player for each in characters),
        modifiers=ticked + given.typed,
        plan=given.plan,
        way_out=given.way_out,
        morale=morale,
        morale_modifier=morale - USUAL_MORALE
        if given.morale_modifier is None
        else given.morale_modifier,
    )


def _outside(plan: BattlePlan, force: ChosenForce) -> set[int]:
    """The armies of the defending side that its walls do not cover."""
    late = {army.pk for army in force.armies if army.pk in plan.outside}
    there = {a.pk for a in force.armies if a.pk in plan.holders} - late
    # Where none of them is in the place, the referee has not been keeping their positions.
    away = {a.pk for a in force.armies if there and any(a.position[:2])} - there
    everyone = all(unit.army in late for unit in force.units)
    return set() if everyone and plan.defender is not None else late | away


def multiplied(
    force: ChosenForce, by: Fraction, wanted: Callable[[int | None], bool]
) -> ChosenForce:
    """Walls, for the units of some of its armies. Those that were typed have none."""
    units = (
        u._replace(multiplier=u.multiplier * by, walls=by) if wanted(u.army) else u
        for u in force.units
    )
    return force._replace(units=list(units))


def had_walls(side: Side, names: Collection[str]) -> bool:
    """Where only some of its armies were inside, it was their units that had them."""
    return any(m.name in names for m in side.modifiers) or any(u.walls != 1 for u in side.units)


def _defender(plan: BattlePlan, site: models.Place) -> SideIndex:
    if plan.defender is not None:
        return plan.defender
    for test in (
        lambda a: a.domain_id == site.domain_id,
        lambda a: a.pk in plan.holders,
        lambda a: a.position[:2] == (site.pk, None),
    ):
        holders = [index for index in SIDES if any(map(test, plan.sides[index].force.armies))]
        if len(holders) == 1:
            return holders[0]
    raise RuleError(f"Say which side holds {site}.")


def _morale(force: ChosenForce) -> int:
    """Allies follow the largest army among them."""

    def heads(army: models.Army) -> int:
        return sum(unit.heads for unit in force.units if unit.army == army.pk)

    return max(force.armies, key=heads).morale if force.armies else USUAL_MORALE
