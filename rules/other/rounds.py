"""The one question that other rules ask: what happened this round?

Each side, 0 or 1, has the keys "formula-0", "dice-0" (what came up), "percent-0" and "heads-0",
and each unit "whole-" and its key. "do" is one of `ACTIONS`; "end" needs "victor" and "ending".
"""

import re
from collections.abc import Mapping
from random import Random

from rules.dice import Roll, read_without_dice
from rules.forces import Unit
from rules.other.events import Losses, RoundPlayed
from rules.other.formulas import read_formula
from rules.other.losses import losses_of
from rules.questions import VICTORS, Answer, Question
from rules.state import Decided, Ending, Event
from rules.values import SIDES, Pair, RuleError, SideIndex

ENDINGS: tuple[Ending, ...] = (
    "defeat",
    "retreat",
    "rout",
    "destroyed",
    "surrender",
    "draw",
    "called off",
)
# Each takes the dice and losses that were typed. Only "record" and "end" close the round.
ACTIONS = ("roll", "ask", "record", "end")
_WHOLE_NUMBER = re.compile(r"[0-9]{1,10}|[0-9]{1,3}(?:[, ][0-9]{3}){1,3}")


class RoundTold(Answer, frozen=True):
    events: tuple[Event, ...] = ()


class RoundQuestion(Question, frozen=True):
    has_usual_answer: bool = False
    standing: Pair[tuple[Unit, ...]] = ((), ())
    thrown: Pair[bool] = (False, False)  # that side has rolled in this round

    def reply(
        self, typed: Mapping[str, str], chance: Random, made: Mapping[str, Roll] = {}
    ) -> RoundTold:
        first, second = (" ".join(typed.get(f"formula-{side}", "").split()) for side in SIDES)
        formulas, losses = (first, second), (self._losses(typed, 0), self._losses(typed, 1))
        has_dice = any(formulas) or any(typed.get(f"dice-{side}", "").strip() for side in SIDES)
        has_losses = any(each != Losses() for each in losses)
        # With no word on what to do, dice come first, so that the losses can follow from them.
        dice_first = has_dice and not (has_losses or any(self.thrown))
        usual = "end" if typed.get("victor") else "roll" if dice_first else "record"
        action = typed.get("do") or usual
        if action not in ACTIONS:
            raise RuleError("Press one of the buttons.")
        if action == "roll" and not has_dice:
            raise RuleError("Give a formula to roll, such as 2d6+3.", "formula-0")
        one, two = (self._roll(s, formulas[s], typed, action, chance, made) for s in SIDES)
        asking = action == "ask"
        asked = asking and bool(first) and not one, asking and bool(second) and not two
        if asking and not any(asked):
            raise RuleError("Give a formula for the players to roll.", "formula-0")
        played = RoundPlayed(formulas, (one, two), losses, asked, action in ("record", "end"))
        if action != "end":
            return RoundTold({}, {}, (played,))
        last_round = (played,) if one or two or has_losses else ()
        return RoundTold({}, {}, (*last_round, _outcome(typed)))

    def _roll(
        self,
        side: SideIndex,
        formula: str,
        typed: Mapping[str, str],
        action: str,
        chance: Random,
        made: Mapping[str, Roll],
    ) -> Roll | None:
        key = f"dice-{side}"
        came_up = typed.get(key, "").strip()
        if not formula:
            return read_without_dice(came_up, key) if came_up else None
        try:
            throw = read_formula(formula, key, side)
        except RuleError as refusal:
            raise RuleError(str(refusal), f"formula-{side}") from refusal
        if came_up:
            return throw.read(came_up)
        if key in made and throw.is_met_by(made[key]):
            return made[key]
        due = action == "roll" or (action == "record" and not self.thrown[side])
        return throw.roll(chance) if due else None

    def _losses(self, typed: Mapping[str, str], side: SideIndex) -> Losses:
        units = self.standing[side]
        whole = {unit.key for unit in units if typed.get(f"whole-{unit.key}")}
        left = sum(unit.heads for unit in units if unit.key not in whole)
        percent = _number(typed, f"percent-{side}", "%", 100, "A percentage is")
        heads = _number(typed, f"heads-{side}", "", left, f"With {left:,} left, the heads lost are")
        if percent and heads:
            raise RuleError("Give a percentage or a number of heads, not both.", f"heads-{side}")
        return losses_of(units, whole, percent or None, heads)


def _number(typed: Mapping[str, str], key: str, unit: str, most: int, what: str) -> int | None:
    text = typed.get(key, "").strip().removesuffix(unit).strip()
    if not text:
        return None
    if not _WHOLE_NUMBER.fullmatch(text) or (number := int(re.sub("[, ]", "", text))) > most:
        raise RuleError(f"{what} a whole number from 0 to {most:,}.", key)
    return number


def _outcome(typed: Mapping[str, str]) -> Decided:
    if typed.get("victor") not in VICTORS:
        raise RuleError("Say who won.", "victor")
    victor = VICTORS[typed["victor"]]
    ending = typed.get("ending") or ("draw" if victor is None else "defeat")
    if ending not in ENDINGS:
        raise RuleError("Choose one of these.", "ending")
    return Decided(victor, ending)
