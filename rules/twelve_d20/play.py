"""A 12d20 battle, one question at a time."""

from typing import cast

from rules.dice import Dice, Roll, Throw
from rules.forces import WAYS_OUT, WayOut, even_losses
from rules.questions import Answer, Choice, Question
from rules.state import Decided, Ending, Event, Fate, LossesCounted, Setup
from rules.twelve_d20.casualties import (
    DETACHMENT_DIE,
    RESULTS,
    USUAL_SLAUGHTER,
    Cost,
    Result,
    cost,
    detachment_loss,
)
from rules.twelve_d20.events import EVENTS as EVENTS
from rules.twelve_d20.events import (
    ArmiesValued,
    CasualtiesRolled,
    DodgeRolled,
    MoraleChecked,
    RoundFought,
    ScenePlayed,
    TwelveD20State,
)
from rules.twelve_d20.events import apply as apply
from rules.twelve_d20.rounds import ROUND_DIE, SCENE_DICE, SceneResult, band, dice_in_hand
from rules.twelve_d20.saves import DODGE_DIE, dodge_fate, morale_dice, morale_holds
from rules.twelve_d20.strength import BEST_PLAN, WORST_PLAN, army_value, dice_ratio
from rules.values import SIDES, RuleError, SideIndex, other

ENDINGS: tuple[Ending, ...] = ("retreat", "rout", "slaughter", "surrender", "called off")
MUTUAL_ENDINGS: tuple[Ending, ...] = ()
_VERDICTS: dict[str, Fate] = {"pass": "escaped", "fail": "captured", "dead": "dead"}


def blank(setup: Setup) -> TwelveD20State:
    return TwelveD20State(setup, setup.sides)


def prepare(state: TwelveD20State) -> list[Event]:
    return []


def rule(state: TwelveD20State, ruling: Event) -> list[Event]:
    return []


def count_strength(before: TwelveD20State, state: TwelveD20State) -> ArmiesValued:
    if any(not WORST_PLAN <= side.plan <= BEST_PLAN for side in state.sides):
        raise RuleError(f"A plan is between {float(WORST_PLAN)} and {float(BEST_PLAN)}.")
    values = army_value(state.sides[0]), army_value(state.sides[1])
    if min(values) <= 0:
        raise RuleError("A side that is worth nothing cannot fight.")
    return ArmiesValued(values, dice_ratio(values))


def ask(state: TwelveD20State) -> Question | None:
    if state.outcome:
        if due := [t for t in _casualty_throws(state) if t.key not in state.casualty_rolls]:
            return Question("casualties", tuple(due))
        if due := [t for t in _dodge_throws(state) if t.key not in state.fates]:
            return Question("dodge", tuple(due), side=due[0].side)
        return None
    if (side := state.beaten) is not None:
        check = Throw("morale", morale_dice(state.setup.house), side, verdicts=("pass", "fail"))
        way_out = Choice("way-out", WAYS_OUT, state.sides[side].way_out, side, prefilled=True)
        return Question("morale", (check,), (way_out,), side)
    if state.scene_due:
        result = Choice("scene", tuple(SCENE_DICE), "no effect")
        if all(side.players for side in state.sides):
            return Question("scene", choices=(Choice("whose", ("0", "1"), "0"), result))
        return Question("scene", choices=(result,), side=0 if state.sides[0].players else 1)
    hand = dice_in_hand(state.ratio, state.edge)
    return Question(
        "round", tuple(Throw(f"d20-{s}", (Dice(hand[s], ROUND_DIE),), s, "highest") for s in SIDES)
    )


def answer(state: TwelveD20State, question: Question, given: Answer) -> list[Event]:
    match question.topic:
        case "round":
            return _fight_round(state, given.rolls["d20-0"], given.rolls["d20-1"])
        case "scene":
            whose = cast(SideIndex, int(given.choices.get("whose", question.side or 0)))
            result = cast(SceneResult, given.choices["scene"])
            return [ScenePlayed(whose, result, SCENE_DICE[result])]
        case "morale":
            way_out = cast(WayOut, given.choices["way-out"])
            return _check_morale(
                state, cast(SideIndex, state.beaten), way_out, given.rolls["morale"]
            )
        case "casualties":
            return [CasualtiesRolled(given.rolls)]
    return [_dodge(state, throw, given.rolls[throw.key]) for throw in question.throws]


def _fight_round(state: TwelveD20State, first: Roll, second: Roll) -> list[Event]:
    difference = abs(first.result - second.result)
    lower: SideIndex = 0 if first.result < second.result else 1
    result = band(difference)
    scene = result == "tie" and any(side.players for side in state.sides)
    fought = RoundFought((first, second), difference, result, lower if difference else None, scene)
    if result == "slaughter":
        return [fought, Decided(other(lower), "slaughter")]
    return [fought]


def _check_morale(
    state: TwelveD20State, side: SideIndex, way_out: WayOut, roll: Roll
) -> list[Event]:
    if way_out == "none":
        return [Decided(other(side), "slaughter", way_out)]
    if roll.verdict:
        passed = roll.verdict == "pass"
    else:
        passed = morale_holds(state.setup.house, state.sides[side], roll.result)
    ending: Ending = "retreat" if passed else "rout"
    return [MoraleChecked(side, roll, passed), Decided(other(side), ending, way_out)]


def _result(state: TwelveD20State, side: SideIndex) -> Result:
    # A surrender, or a battle called off, costs only the fighting so far, as a victory does.
    beaten = state.lost_by(side)
    return beaten if beaten in RESULTS else "victory"


def _cost(state: TwelveD20State, side: SideIndex) -> Cost | None:
    last = state.last
    return cost(
        state.setup.house.casualties,
        _result(state, side),
        chokepoint=state.outcome is not None and state.outcome.way_out == "chokepoint",
        fought=state.rounds > 0,
        enemy_dice=last.rolls[other(side)].dice[0].count if last else state.ratio[other(side)],
        difference=last.difference if last else 0,
    )


def _casualty_throws(state: TwelveD20State) -> list[Throw]:
    throws = []
    for side in SIDES:
        if state.set_percents[side] is not None:
            continue
        price = _cost(state, side)
        if price is None:
            throws += [Throw(u.key, (DETACHMENT_DIE,), side) for u in state.sides[side].fighting]
        elif dice := price.rolled(state.rounds):
            to_the_last = ("none",) if price.escapes else ()
            throws.append(Throw(f"casualties-{side}", dice, side, verdicts=to_the_last))
    return throws


def _dodge_throws(state: TwelveD20State) -> list[Throw]:
    return [
        Throw(character.key, (DODGE_DIE,), side, verdicts=tuple(_VERDICTS))
        for side in SIDES
        if _result(state, side) != "victory"
        for character in state.on_the_field(side)
    ]


def _dodge(state: TwelveD20State, throw: Throw, roll: Roll, corrected: bool = False) -> DodgeRolled:
    side = cast(SideIndex, throw.side)
    dodge = next(c.dodge for c in state.sides[side].characters if c.key == throw.key)
    fate = _VERDICTS.get(roll.verdict) or dodge_fate(state.setup.house, dodge, roll.result)
    return DodgeRolled(side, throw.key, dodge, roll, fate, corrected)


def losses_are_known(state: TwelveD20State) -> bool:
    return all(throw.key in state.casualty_rolls for throw in _casualty_throws(state))


def count_losses(state: TwelveD20State, side: SideIndex) -> LossesCounted:
    units, rolls = state.sides[side].fighting, state.casualty_rolls
    percent, used = state.set_percents[side], {}
    if percent is None:
        price = _cost(state, side)
        if price is None:
            result = _result(state, side)
            lost = {u.key: detachment_loss(u.heads, rolls[u.key].result, result) for u in units}
            return LossesCounted(side, lost, rolls={unit.key: rolls[unit.key] for unit in units})
        if price.rolled(state.rounds):
            used = {f"casualties-{side}": rolls[f"casualties-{side}"]}
        victors = state.set_percents[other(side)]
        if victors is None and price.times_victor:
            victors = rolls[f"casualties-{other(side)}"].result
        percent = price.percent(sum(roll.result for roll in used.values()), victors or 1)
    return LossesCounted(side, even_losses(units, percent), percent=percent, rolls=used)


def usual_losses(state: TwelveD20State, side: SideIndex) -> LossesCounted:
    percent = state.set_percents[side]
    usual = USUAL_SLAUGHTER if state.lost_by(side) == "slaughter" else 0
    lost = even_losses(state.sides[side].fighting, usual if percent is None else percent)
    return LossesCounted(side, lost, percent=percent)


def correctable(state: TwelveD20State) -> list[Throw]:
    """The casualty rolls and Dodge saves already made."""
    if state.outcome is None or state.setup.paper:
        return []
    made = state.casualty_rolls.keys() | state.fates.keys()
    return [t for t in _casualty_throws(state) + _dodge_throws(state) if t.key in made]


def correct(state: TwelveD20State, throw: Throw, roll: Roll) -> list[Event]:
    if throw.key in state.fates:
        return [_dodge(state, throw, roll, corrected=True)]
    return [CasualtiesRolled({throw.key: roll}, corrected=True)]
