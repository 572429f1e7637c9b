"""The plan for fighting a battle again."""

from collections.abc import Collection, Mapping

from battles.models import Battle
from battles.replay.record import Record
from battles.secrecy.participants import roster_statuses
from battles.setup.keys import Keys
from battles.setup.plan import BattlePlan, ChosenForce, ChosenUnit, SidePlan
from battles.systems.options import Circumstances
from battles.systems.table import SYSTEMS
from battles.values.hiding import SHORT_NAMES, SIDE_NAMES, SITE, Hiding
from battles.values.knowledge import kept_unnamed, labels_of
from campaign.models import Army, Character, Place
from rules.battle import replay
from rules.forces import USUAL_MORALE, Modifier, Side
from rules.state import Setup
from rules.values import SIDES


def _hiding(battle: Battle, setup: Setup) -> Hiding:
    return Hiding(roster_statuses([battle])[battle.pk], battle.overrides, setup.sides)


def rematch_plan(battle: Battle) -> BattlePlan:
    """Those who have since been archived, captured or killed are left out."""
    record = Record(battle)
    setup = record.setup
    hiding, ticks = _hiding(battle, setup), SYSTEMS[setup.system].CIRCUMSTANCES.ticks.values()
    ids, hidden = {key: status.pk for key, status in hiding.statuses.items()}, hiding.keys()
    armies = Army.objects.filter(campaign=battle.campaign_id, archived=False)
    live = armies.in_bulk([ids[army.key] for side in setup.sides for army in side.armies])
    everyone = Character.objects.filter(campaign=battle.campaign_id, archived=False)
    fought = [ids.get(each.key, 0) for side in setup.sides for each in side.characters]
    cast = everyone.in_bulk(fought)
    if len(cast) < len(fought):  # the rest are looked for by name
        cast = everyone.in_bulk()
    # The place gives its own defences again, under the name that it has now.
    defences = (battle.site_called, "Defences") if battle.site_id else ()
    first, second = (
        SidePlan(
            _force(side, ids, hidden, live, cast),
            _circumstances(side, ticks, defences),
            side.name,
            side.players,
        )
        for side in setup.sides
    )
    holders = (i for i in SIDES if any(m.name in defences for m in setup.sides[i].modifiers))
    return BattlePlan(
        setup.system,
        (first, second),
        record.system.rematch_options(record.state, battle.overrides),
        site=battle.site or Place(name=battle.place),
        defender=next(holders, None),
        rehearsal=battle.rehearsal,
        paper=setup.paper,
        rematch_of=battle.slug,
    )


def hide_again(earlier: Battle, setup: Setup, keys: Keys) -> None:
    """What a battle hid of its own accord, its rematch hides too."""
    record = Record(earlier, ())
    was = record.setup
    hiding = _hiding(earlier, was)
    own = {key for key, hidden in earlier.overrides.items() if hidden}
    hidden = {
        (status.kind, status.pk): key
        for key, status in hiding.statuses.items()
        if hiding.is_hidden(key)
    }
    # One that was hidden with an owner whom it has since left needs an override now.
    again = {
        key
        for row, key in keys.known.items()
        if row in hidden and (hidden[row] in own or (key not in keys.hidden and row[0] != "unit"))
    }
    again |= {SITE} & own | set(SIDE_NAMES) & hiding.keys()
    again |= kept_unnamed(record.stored_setup, hiding.keys()) & earlier.names.keys()
    names = {c.name for side in was.sides for c in side.characters if hiding.is_hidden(c.key)}
    typed = (c for side in setup.sides for c in side.characters if c.key not in keys.known.values())
    keys.overrides |= dict.fromkeys(sorted(again | {c.key for c in typed if c.name in names}), True)


def short_names_again(earlier: Battle, setup: Setup) -> dict[str, str]:
    """Those of the sides that are still called what they were."""
    was, now = labels_of(Record(earlier, ()).state).names, labels_of(replay(setup)).names
    same = {SHORT_NAMES[index] for index in SIDES if was[index] == now[index]}
    return {key: name for key, name in earlier.names.items() if key in same}


def _force(
    side: Side,
    ids: Mapping[str, int],
    hidden: Collection[str],
    armies: Mapping[int, Army],
    cast: Mapping[int, Character],
) -> ChosenForce:
    units = [
        ChosenUnit(
            u.type,
            u.heads,
            u.value,
            u.multiplier,
            u.name,
            u.key in hidden,
            ids[u.key] if u.army else None,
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
    return ChosenForce(
        units, [armies[ids[a.key]] for a in side.armies if ids[a.key] in armies], characters
    )


def _circumstances(
    side: Side, ticks: Collection[Modifier], defences: Collection[str]
) -> Circumstances:
    typed = [each for each in side.modifiers if each.name not in defences]
    ticked = tuple(each for each in ticks if each in typed)
    for each in ticked:
        typed.remove(each)
    modifier = None if side.morale_modifier == side.morale - USUAL_MORALE else side.morale_modifier
    return Circumstances(ticked, tuple(typed), side.plan, side.way_out, side.morale, modifier)


def hide_again_on_the_field(earlier: Battle, battle: Battle) -> None:
    """The same for what a system hides of its own, which has new keys and is known by its label."""
    was, now = Record(earlier), Record(battle)
    labels = was.system.REDACTOR.hideable(was.steps)
    hidden = {label for key, (label, _) in labels.items() if earlier.overrides.get(key)}
    again = {
        k: True
        for k, (label, _) in now.system.REDACTOR.hideable(now.steps).items()
        if label in hidden
    }
    battle.update(overrides=battle.overrides | again)
