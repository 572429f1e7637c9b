"""What an audience may know of an Attrition battle."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

from battles.systems.attrition.facts import (
    Field,
    FieldChanged,
    Manpower,
    ManpowerStood,
    PartyWent,
    SideTurn,
    TurnFought,
    higher,
)
from battles.systems.redactor import Redactor
from battles.values.knowledge import Knowledge
from battles.values.played import Played
from battles.visible.battles import Fact, Strength
from rules.attrition.events import (
    AttritionRolled,
    AttritionState,
    CaptureAnswered,
    EncounterRolled,
    EnemyPartyMet,
    FieldLaid,
    ManpowerCounted,
    PartyMoved,
    RetreatAnswered,
)
from rules.attrition.play import in_the_order
from rules.attrition.strength import manpower
from rules.attrition.zones import Zone
from rules.state import Event
from rules.values import SIDES, SideIndex


def moment(state: AttritionState) -> str:
    # A turn begins with its Encounter Die, before its Attrition Roll is counted.
    turn = state.turns + 1 if state.stage == "attrition" else state.turns
    return f"Turn {turn}" if turn else "Opening"


def _zones(steps: Sequence[Played]) -> dict[str, tuple[Zone, bool]]:
    """Every zone that there has been, as it last stood, and whether the party knows of it."""
    latest, entered = dict[str, Zone](), set[str]()
    for step in steps:
        for event in step.events:
            if type(event) is FieldLaid:
                latest |= {zone.key: zone for zone in event.zones}
            elif type(event) is PartyMoved:
                entered.add(event.zone.key)
    present = cast(AttritionState, steps[-1].after).zones if steps else ()
    known = entered | {zone.key for zone in present if zone.revealed}
    return {key: (zone, key in known) for key, zone in latest.items()}


class AttritionRedactor(Redactor[AttritionState]):
    def __init__(self, steps: Sequence[Played], knows: Knowledge) -> None:
        super().__init__(steps, knows)
        self._starts: dict[tuple[int, int], int] = {}

    @staticmethod
    def hideable(steps: Sequence[Played]) -> dict[str, tuple[str, bool]]:
        return {key: (f"{z.name} (zone)", not known) for key, (z, known) in _zones(steps).items()}

    @cached_property
    def names(self) -> dict[str, str]:
        """The present name of each zone that this audience may know of."""
        return {
            key: zone.name
            for key, (zone, known) in _zones(self.steps).items()
            if self.knows.referee or not self.knows.overrides.get(key, not known)
        }

    def moment(self, state: AttritionState) -> str:
        return moment(state)

    def fact(self, event: Event, before: AttritionState, after: AttritionState) -> Fact | None:
        match event:
            case AttritionRolled():
                first, second = (self._turn(event, before, after, side) for side in SIDES)
                return TurnFought(higher(*event.totals), (first, second))
            case EncounterRolled() | RetreatAnswered() | CaptureAnswered() | EnemyPartyMet():
                return event
            case PartyMoved(zone) if zone.key in self.names:
                told = zone.event if zone.key not in before.entered else ""
                seen = Zone(zone.key, self.names[zone.key], (), zone.state, told, zone.enemy_party)
                # "Moved to" with no earlier zone in the report would point at a hidden one.
                unplaced = not before.party_at or before.entered.isdisjoint(self.names)
                return PartyWent(seen, first=unplaced)
            case FieldLaid():
                return self._field_changed(before, after)
            case ManpowerCounted() if all(self.knows.exact) and not after.setup.paper:
                return ManpowerStood((self._manpower(after, 0).left, self._manpower(after, 1).left))
        return None

    def _manpower(self, state: AttritionState, side: SideIndex) -> Manpower:
        """Hidden units add nothing, and every loss that the dice show comes off the rest."""
        start, left = state.start[side], state.left[side]
        if not self.knows.hidden:
            return Manpower(start, left)
        forces = id(state.fallen), side  # a new one comes with each change of forces
        if forces not in self._starts:
            seen = self.knows.units(in_the_order(state, side, state.fallen))
            self._starts[forces] = manpower(seen, state.setup.scale)
        return Manpower(self._starts[forces], max(0, self._starts[forces] - (start - left)))

    def _turn(
        self, event: AttritionRolled, before: AttritionState, after: AttritionState, side: SideIndex
    ) -> SideTurn | None:
        if not self.knows.exact[side]:
            return None
        had, has = self._manpower(before, side).left, self._manpower(after, side).left
        return SideTurn((event.rolls[side], event.loss_rolls[side]), had, before.bonus[side], has)

    def _field_changed(self, before: AttritionState, after: AttritionState) -> FieldChanged | None:
        referee = self.knows.referee
        if referee and not before.zones:
            return FieldChanged([], len(after.zones))

        def in_view(state: AttritionState) -> list[Zone]:
            seen = (z for z in state.zones if referee or z.revealed or z.key in state.entered)
            return [zone for zone in seen if zone.key in self.names]

        was = {zone.key: zone.state for zone in in_view(before)}
        changes = [
            (Zone(zone.key, self.names[zone.key], (), zone.state), zone.key in was)
            for zone in in_view(after)
            if was.get(zone.key) != zone.state and (zone.key in was or zone.revealed)
        ]
        return FieldChanged(changes) if changes or referee else None

    def strength(self, state: AttritionState, side: SideIndex) -> Strength:
        return Strength(*self._manpower(state, side), state.setup.scale)

    def field(self) -> Field:
        by_turn = {s.turns: s for s in (cast(AttritionState, step.after) for step in self.steps)}
        now, knows = by_turn[max(by_turn)], self.knows
        first, second = (
            [self._manpower(state, side) for state in by_turn.values()] if knows.exact[side] else []
            for side in SIDES
        )
        zones = [
            Zone(
                zone.key,
                zone.name,
                tuple(key for key in zone.neighbours if key in self.names),
                zone.state,
                enemy_party=zone.enemy_party and (knows.referee or zone.key == now.party_at),
            )
            for zone in now.zones
            if zone.key in self.names
        ]
        party_at = now.party_at if now.party_at in self.names else ""
        return Field((first, second), zones, party_at, now.setup.party)


REDACTOR: type[Redactor] = AttritionRedactor
