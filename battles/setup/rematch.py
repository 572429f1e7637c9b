"""The plan for fighting a battle again."""

from collections.abc import Collection, Mapping

from battles.models import Battle
from battles.secrecy.sight import hidden_keys
from battles.setup.keys import roster_ids
from battles.setup.plan import BattlePlan, ChosenUnit, Force, SidePlan
from battles.storage import read_setup
from battles.systems.options import Circumstances, Options
from battles.systems.table import SYSTEMS
from campaign.models import Army, Character
from rules.forces import USUAL_MORALE, Modifier, Side


def rematch_plan(battle: Battle) -> BattlePlan:
    """Those who have since been archived, captured or killed are left out."""
    setup, ids = read_setup(battle.setup), roster_ids(battle, "army", "unit", "character")
    hidden, ticks = (
        hidden_keys(setup.sides, battle.hidden),
        SYSTEMS[setup.system].CIRCUMSTANCES.ticks,
    )
    armies = Army.objects.filter(campaign=battle.campaign_id, archived=False).select_related(
        "domain"
    )
    live = armies.in_bulk([ids[army.key] for side in setup.sides for army in side.armies])
    everyone = Character.objects.filter(campaign=battle.campaign_id, archived=False)
    cast = {each.pk: each for each in everyone} if any(s.characters for s in setup.sides) else {}
    first, second = (
        SidePlan(
            _force(side, ids, hidden, live, cast),
            _circumstances(side, ticks.values()),
            side.name,
            side.players,
        )
        for side in setup.sides
    )
    options = Options(setup.house, setup.scale, setup.all_or_nothing, setup.party, setup.zones)
    return BattlePlan(
        setup.system, (first, second), options, place=battle.place, rematch_of=battle.slug
    )


def _force(
    side: Side,
    ids: Mapping[str, int],
    hidden: Collection[str],
    armies: Mapping[int, Army],
    cast: Mapping[int, Character],
) -> Force:
    units = [
        ChosenUnit(
            u.type,
            u.heads,
            u.value,
            u.multiplier,
            u.name,
            u.key in hidden,
            ids.get(u.key),
            ids.get(u.army),
        )
        for u in side.units
        if not u.army or ids[u.army] in armies
    ]
    by_name = {each.name.casefold(): each for each in cast.values()}
    characters = []
    for each in side.characters:
        now = cast.get(ids.get(each.key, 0)) or by_name.get(each.name.casefold())
        now = now or Character(name=each.name)
        now.dodge = each.dodge
        if now.status == "free":
            characters.append(now)
    return Force(
        units, [armies[ids[a.key]] for a in side.armies if ids[a.key] in armies], characters
    )


def _circumstances(side: Side, ticks: Collection[Modifier]) -> Circumstances:
    typed, ticked = list(side.modifiers), tuple(each for each in ticks if each in side.modifiers)
    for each in ticked:
        typed.remove(each)
    modifier = None if side.morale_modifier == side.morale - USUAL_MORALE else side.morale_modifier
    return Circumstances(ticked, tuple(typed), side.plan, side.way_out, side.morale, modifier)
