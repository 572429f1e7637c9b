"""What an audience may know of a 12d20 battle."""

from fractions import Fraction

from msgspec.structs import replace

from battles.systems.redactor import Redactor
from battles.systems.twelve_d20.facts import (
    CasualtyDice,
    DiceStood,
    MoraleResult,
    MoraleTest,
    Save,
    SaveCorrected,
)
from battles.visible.battles import Fact, NamedRoll, Strength
from rules.state import Event, LossesCounted, State
from rules.twelve_d20.events import (
    ArmiesValued,
    CasualtiesRolled,
    DodgeRolled,
    MoraleChecked,
    RoundFought,
    ScenePlayed,
    TwelveD20State,
)
from rules.twelve_d20.saves import morale_dice
from rules.twelve_d20.strength import army_value, dice_ratio
from rules.values import SIDES, SideIndex


def morale_test(state: State, index: SideIndex) -> MoraleTest:
    house, side = state.setup.house, state.sides[index]
    if house.morale == "2d6-over":
        return MoraleTest(morale_dice(house), house.morale_target, side.morale_modifier)
    return MoraleTest(morale_dice(house), side.morale, None)


class TwelveD20Redactor(Redactor[TwelveD20State]):
    def moment(self, state: TwelveD20State) -> str:
        return f"Round {state.rounds}" if state.rounds else "Opening"

    def fact(self, event: Event, before: TwelveD20State, after: TwelveD20State) -> Fact | None:
        knows = self.knows
        match event:
            case RoundFought() | ScenePlayed():
                return event
            case ArmiesValued(_, ratio) if all(knows.exact) and not after.setup.paper:
                values = self._value(after, 0), self._value(after, 1)
                # Working that does not come out would point at the hidden units.
                comes_out = values == after.values or (all(values) and dice_ratio(values) == ratio)
                return DiceStood(ratio, values if comes_out else None)
            case MoraleChecked(side, roll, passed):
                if knows.exact[side]:
                    return MoraleResult(side, passed, roll, morale_test(after, side))
                return MoraleResult(side, passed)
            case CasualtiesRolled() if knows.referee:
                return CasualtyDice(event.corrected)
            case CasualtiesRolled(rolls, True) if rolls.keys() <= self._rolls_in_sight(after):
                return CasualtyDice(True)
            case DodgeRolled(side, key, dodge, roll, fate, corrected) if key not in knows.hidden:
                name = next(each.name for each in after.sides[side].characters if each.key == key)
                if knows.referee:
                    return Save(side, name, dodge, roll, fate, corrected)
                return SaveCorrected(name) if corrected else None
        return None

    def _rolls_in_sight(self, state: TwelveD20State) -> set[str]:
        """The keys of the casualty rolls that are for troops whom this audience knows of."""
        units = [
            (side, unit) for side in SIDES for unit in self.knows.units(state.sides[side].units)
        ]
        return {key for side, unit in units for key in (unit.key, f"casualties-{side}")}

    def _value(self, state: TwelveD20State, index: SideIndex) -> Fraction:
        side = state.sides[index]
        seen = tuple(self.knows.units(side.units))
        if len(seen) == len(side.units):
            return state.values[index]
        return army_value(replace(side, units=seen))

    def strength(self, state: TwelveD20State, side: SideIndex) -> Strength:
        return Strength(self._value(state, side))

    def loss_dice(self, state: TwelveD20State, losses: LossesCounted) -> list[NamedRoll]:
        # There the percentage divided by this side's dice would be the enemy's roll.
        by_victors_roll = (
            state.setup.house.casualties == "d4" and state.lost_by(losses.side) == "rout"
        )
        if by_victors_roll and not all(self.knows.exact):
            return []
        units = {unit.key: unit.name or unit.type for unit in state.sides[losses.side].units}
        return [
            NamedRoll(roll, units.get(key, ""))
            for key, roll in losses.rolls.items()
            if key not in self.knows.hidden
        ]

    def saves(self) -> dict[str, NamedRoll]:
        return {
            event.character: NamedRoll(event.roll, f"Dodge {event.dodge}")
            for step in self.steps
            if step.before.outcome
            for event in step.events
            if isinstance(event, DodgeRolled)
        }


REDACTOR: type[Redactor] = TwelveD20Redactor
