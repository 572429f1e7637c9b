"""The plan for fighting a battle again."""

from collections.abc import Collection, Sequence
from functools import cached_property

from battles.models import Battle
from battles.replay.posted import brought_in, last_losses
from battles.replay.record import Record
from battles.secrecy.participants import roster_statuses
from battles.setup.freezing import had_walls
from battles.setup.keys import Keys
from battles.setup.plan import BattlePlan, ChosenForce, ChosenUnit, SidePlan
from battles.setup.yardstick import Yardstick
from battles.systems.options import Circumstances
from battles.systems.table import SYSTEMS
from battles.values.hiding import SHORT_NAMES, SIDE_NAMES, SITE, Hiding
from battles.values.knowledge import kept_unnamed, labels_of
from battles.values.storage import Aftermath
from campaign.hiding import TABLE
from campaign.ledger import mergers
from campaign.models import Army, Character, Handover, Place, Unit
from rules import forces
from rules.battle import replay
from rules.forces import USUAL_MORALE, Modifier, Side
from rules.state import Setup
from rules.values import SIDES, SideIndex, other


def _hiding(battle: Battle, setup: Setup) -> Hiding:
    return Hiding(roster_statuses([battle])[battle.pk], battle.overrides, setup.sides, TABLE)


def rematch_plan(battle: Battle) -> BattlePlan:
    """Those who have since been archived, captured or killed are left out."""
    record = Record(battle)
    setup = record.setup
    hiding, ticks = _hiding(battle, setup), SYSTEMS[setup.system].CIRCUMSTANCES.ticks.values()
    final = record.final() if battle.status == "posted" and not battle.rehearsal else None
    muster = _Muster(battle, setup, hiding, final)
    chosen = [muster.force(side) for side in setup.sides]
    # The place gives its own defences again, under the name that it has now.
    defences = (battle.site_called, "Defences") if battle.site_id else ()
    beaten = [index for index in SIDES if final and record.state.lost_by(index)]
    fort = record.system.MODIFIERS.fortified
    first, second = (
        SidePlan(
            chosen[index],
            _circumstances(side, ticks, defences, fort if index in beaten else None),
            side.name,
            side.players,
        )
        for index, side in zip(SIDES, setup.sides, strict=True)
    )
    holders = (i for i in SIDES if had_walls(setup.sides[i], defences))
    defender = next(holders, None)
    if final and defender is not None:
        defender = _holder_now(battle, chosen, defender, beaten)
    return BattlePlan(
        setup.system,
        (first, second),
        record.system.rematch_options(record.state, battle.overrides),
        site=battle.site or (None if battle.road_from_id else Place(name=battle.place)),
        defender=defender,
        rehearsal=battle.rehearsal,
        paper=setup.paper,
        rematch_of=battle.slug,
    )


def _holder_now(
    battle: Battle, chosen: Sequence[ChosenForce], was: SideIndex, beaten: Collection[int]
) -> SideIndex | None:
    """Of the battle's place. With none, the set-up works it out or asks."""
    since = last_losses(battle).order_by("pk")[:1]
    passed = Handover.objects.filter(
        place=battle.site_id, posting__stands=True, posting__gte=since
    ).exists()
    if not passed and was not in beaten:
        return was
    owner = battle.site.domain_id if battle.site else None
    owners = [i for i in SIDES if any(army.domain_id == owner for army in chosen[i].armies)]
    if len(owners) == 1:
        return owners[0]
    return None if passed or other(was) in beaten else other(was)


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


class _Muster:
    """Who is left to fight. `final` is the losses, if they stand posted."""

    def __init__(
        self, battle: Battle, setup: Setup, hiding: Hiding, final: Aftermath | None
    ) -> None:
        self.battle, self.final = battle, final
        self.by_unit = Yardstick.of_battle(battle.campaign, setup).by_unit
        self.statuses, self.hidden = hiding.statuses, hiding.keys()
        self.ids = {key: status.pk for key, status in self.statuses.items()}
        typed = (u.key for side in setup.sides for u in side.units if final and not u.army)
        saved = [self.ids[key] for key in typed if key in self.ids]
        self.saved = dict(
            Unit.objects.filter(pk__in=saved, archived=False).values_list("pk", "army")
        )
        fought = [self.ids[army.key] for side in setup.sides for army in side.armies]
        armies = Army.objects.filter(campaign=battle.campaign_id, archived=False)
        self.armies = armies.in_bulk([*fought, *self.saved.values()])
        self.went = mergers.went(battle.campaign_id)
        self.everyone = Character.objects.filter(campaign=battle.campaign_id)
        keys = (each.key for side in setup.sides for each in side.characters)
        self.cast = self.everyone.in_bulk([self.ids[key] for key in keys if key in self.ids])

    def force(self, side: Side) -> ChosenForce:
        units = self._as_merged(list(filter(None, map(self._unit, side.units))))
        pks = [*(self.ids[army.key] for army in side.armies), *(unit.army for unit in units)]
        armies = [self.armies[pk] for pk in dict.fromkeys(pks) if pk in self.armies]
        return ChosenForce(units, armies, list(filter(None, map(self._character, side.characters))))

    def _as_merged(self, units: list[ChosenUnit]) -> list[ChosenUnit]:
        """The heads of one that has since joined another come as part of that."""
        listed: dict[int, ChosenUnit] = {}
        for unit in units:
            if unit.pk:
                pk = mergers.onward(unit.pk, self.went)[-1]
                before = listed.get(pk, unit._replace(heads=0))
                keeps = unit if pk == unit.pk else before
                listed[pk] = keeps._replace(pk=pk, heads=before.heads + unit.heads)
        return [*listed.values(), *(unit for unit in units if not unit.pk)]

    def _unit(self, unit: forces.Unit) -> ChosenUnit | None:
        """The rosters know their own losses, and typed survivors may have been saved to them."""
        heads, pk = unit.heads, self.ids.get(unit.key)
        army = self.ids[unit.army] if unit.army else self.saved.get(pk or 0)
        if self.final and not unit.army:
            heads -= self.final.losses[unit.key].gone
        if not heads or (army and army not in self.armies):
            return None
        hidden, pk = unit.key in self.hidden, pk if army else None
        # A figure that is for the whole unit outlasts its losses, as it does on a roster.
        value = unit.value * unit.heads / heads if self.by_unit else unit.value
        return ChosenUnit(
            unit.type, heads, value, unit.multiplier / unit.walls, unit.name, hidden, pk, army
        )

    @cached_property
    def _by_name(self) -> dict[str, Character]:
        return {each.name.casefold(): each for each in self.everyone.filter(archived=False)}

    def _character(self, fought: forces.Character) -> Character | None:
        now = self.cast.get(self.ids.get(fought.key, 0))
        if now and now.archived:
            if now.pk not in brought_in(self.battle):
                return None
            now = None  # typed, and only ever listed for losses that have since changed
        if not now and self.final and self.final.fates[fought.key] == "dead":
            return None
        now = now or self._by_name.get(fought.name.casefold()) or Character(name=fought.name)
        now.dodge = fought.dodge
        return now if now.status == "free" else None


def _circumstances(
    side: Side, ticks: Collection[Modifier], defences: Collection[str], lost: Modifier | None
) -> Circumstances:
    typed = [each for each in side.modifiers if each.name not in defences and each != lost]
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
