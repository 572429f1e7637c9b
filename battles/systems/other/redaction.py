"""What an audience may know of a battle under other rules.

Nothing here asks whether a side has hidden units, since a difference in the telling would say so.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from battles.systems.other.facts import RoundSeen, SideLost, SidesStood
from battles.systems.redactor import Redactor
from battles.visible.battles import Fact, Strength, Troops
from battles.visible.estimates import share_of
from rules.dice import Roll, Scoring, each_die
from rules.other.events import Losses, OtherState, RoundPlayed, SidesDrawnUp, strength
from rules.state import Event
from rules.values import SIDES, SideIndex

HANDFUL = 4  # any more dice are a pool, whose size may be that of the force


class OtherRedactor(Redactor[OtherState]):
    tells_dodge = False

    def moment(self, state: OtherState) -> str:
        return f"Round {state.rounds}" if state.rounds else "Opening"

    def fact(self, event: Event, before: OtherState, after: OtherState) -> Fact | None:
        match event:
            case RoundPlayed(_, rolls, losses, asked, ended):
                shown = self._roll(rolls[0], 0), self._roll(rolls[1], 1)
                return RoundSeen(
                    after.rounds,
                    shown,
                    (self._lost(losses[0], before, 0), self._lost(losses[1], before, 1)),
                    ended,
                    self.knows.referee and any(asked),
                    (bool(rolls[0] and not shown[0]), bool(rolls[1] and not shown[1])),
                )
            case SidesDrawnUp() if all(self.knows.exact) and not after.setup.paper:
                first, second = (strength(self.knows.units(after.standing(s))) for s in SIDES)
                return SidesStood((first, second), self._measure(after))
        return None

    def _measure(self, state: OtherState) -> str:
        return state.setup.measure if self.knows.sees_measure else ""

    def _roll(self, roll: Roll | None, side: SideIndex) -> Roll | None:
        """A pool's size counts hidden units too, and what is added to a roll may be a strength."""
        exact = self.knows.exact[side]
        if roll is None or self.knows.referee:
            return roll
        scoring = roll.scoring or Scoring()
        result = Roll((), roll.result, typed=roll.typed, by=roll.by, scoring=Scoring())
        if scoring.hits:
            return replace(result, scoring=Scoring(hits=(1, 100)))
        if max(len(each_die(roll.dice)), len(roll.faces)) > HANDFUL:
            return result if exact else None
        return roll if exact or (roll.dice and not scoring.plus) else None

    def _lost(self, losses: Losses, before: OtherState, side: SideIndex) -> SideLost | None:
        knows = self.knows
        stood = knows.units(before.standing(side))
        fell = [replace(u, heads=losses.lost[u.key]) for u in stood if u.key in losses.lost]
        if not fell:
            return None
        heads = sum(unit.heads for unit in fell if unit.key not in knows.estimated)
        if knows.exact[side]:
            whole = [unit for unit in fell if unit.key in losses.whole]
            return SideLost(
                heads,
                whole=tuple((u.name, Troops(u.type, u.heads, True)) for u in whole),
                percent=losses.percent if len(whole) < len(fell) else None,
                strength=strength(fell),
                measure=self._measure(before),
            )
        lost = sum(unit.heads for unit in fell) - heads
        of = sum(unit.heads for unit in stood if unit.key in knows.estimated)
        # By the estimate that they began with: a second one would narrow the first.
        vague = knows.is_a_handful(u for u in before.sides[side].units if u.key in knows.estimated)
        return SideLost(heads, share_of(lost, of, vague) if lost else "")

    def strength(self, state: OtherState, side: SideIndex) -> Strength:
        total = strength(self.knows.units(state.standing(side)))
        return Strength(total, measure=self._measure(state))

    def fallen(self, state: OtherState) -> Mapping[str, int]:
        return state.lost


REDACTOR: type[Redactor] = OtherRedactor
