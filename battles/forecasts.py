"""The odds in words and figures, for referees."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, cast

from battles.reports.sight import Sight
from battles.reports.telling import clock
from campaign import house_rules
from campaign.words import chance, listed, number, troop_noun
from rules.attrition import odds as attrition_odds
from rules.attrition.events import Grind
from rules.attrition.strength import LONG_BATTLE, TOO_FEW, scale_for
from rules.chances import Spread
from rules.state import State
from rules.twelve_d20 import odds as twelve_d20_odds
from rules.twelve_d20.events import Melee
from rules.twelve_d20.odds import Scenes
from rules.twelve_d20.odds_of_losses import DETACHMENT_STEPS
from rules.twelve_d20.rounds import SceneResult
from rules.twelve_d20.strength import BEST_PLAN, advantage, dice_ratio, heads_to_shift
from rules.values import SIDES, SideIndex, with_side

FAILURES = {"no effect": "has no effect", "one less": "costs a die", "lost": "loses the battle"}


class Outlook(NamedTuple):
    name: str
    colour: str
    victory: float
    defeats: dict[str, float]
    losses: str


@dataclass
class Odds:
    sides: list[Outlook]
    length: str
    assumes: str
    both: float = 0
    advice: list[str] = field(default_factory=list)


def scenes_in(state: State, assumed: Mapping[str, object]) -> Scenes | None:
    with_players = [index for index in SIDES if state.sides[index].players]
    if not with_players:
        return None
    whose = assumed.get("scene_side") if len(with_players) == 2 else None
    percent = assumed.get("scene_success")
    return Scenes(
        cast(SideIndex, whose or with_players[0]),
        percent / 100 if isinstance(percent, int) else 0.5,
        cast(SceneResult, assumed.get("scene_failure") or "no effect"),
    )


def odds(state: State, assumed: Mapping[str, object]) -> Odds:
    sight = Sight(state)
    if isinstance(state, Melee):
        return _twelve_d20(state, scenes_in(state, assumed), sight)
    return _attrition(cast(Grind, state), sight)


def chances_of_victory(opening: State) -> list[float]:
    return [min(1.0, side.victory) for side in odds(opening, {}).sides]


def in_percent(lost: Spread) -> str:
    return f"{lost.mean:.0f}% ({lost.low:.0f} to {lost.high:.0f}%)"


def _twelve_d20(state: Melee, scenes: Scenes | None, sight: Sight) -> Odds:
    forecast, house = twelve_d20_odds.forecast(state, scenes), state.setup.house
    sides = [
        Outlook(
            sight.names[index],
            sight.colours[index],
            outcomes["victory"],
            {lot.capitalize(): p for lot, p in outcomes.items() if lot != "victory"},
            in_percent(forecast.percent_lost[index]),
        )
        for index, outcomes in zip(SIDES, forecast.outcomes, strict=True)
    ]
    ties = "ties just go on"
    if scenes:
        ties = (
            f"a tie is a scene for {sight.name_within(scenes.side)} that succeeds "
            f"{chance(scenes.success)} of the time and otherwise {FAILURES[scenes.failure]}"
        )
    method = house_rules.CASUALTIES[house.casualties].lower()
    assumes = (
        f"Assumes that {ties}, and that forces and ways out stay as they are. "
        f"Casualties: {method}. Morale: {house_rules.MORALE[house.morale]}."
    )
    large = any(
        sum(unit.heads for unit in side.fighting) > DETACHMENT_STEPS for side in state.sides
    )
    if house.casualties == "detachment" and large:
        assumes += (
            f" The range of losses is worked out in steps of 1/{DETACHMENT_STEPS:,} of the army."
        )
    advice = [_what_would_change(state, index) for index in SIDES]
    return Odds(sides, f"{forecast.mean_rounds:.1f} rounds", assumes, advice=advice)


def _what_would_change(state: Melee, index: SideIndex) -> str:
    side, values = state.sides[index], state.values

    def ratio_with(value: Fraction) -> str:
        return "{}:{}".format(*dice_ratio(with_side(values, index, value)))

    unit = max(side.fighting, key=lambda unit: unit.heads * unit.value * unit.multiplier)
    each = unit.value * unit.multiplier * advantage(side)
    heads = heads_to_shift(values, index, each)
    if heads is None:
        return f"No more troops could improve on {ratio_with(values[index])}."
    more = (
        f"{heads:,} more {troop_noun(heads, unit.type)} (worth {number(heads * each)}) "
        f"{'makes' if heads == 1 else 'make'} it {ratio_with(values[index] + heads * each)}"
    )
    best = ratio_with(values[index] / side.plan * BEST_PLAN)
    plan = (
        "No better plan would move it."
        if best == ratio_with(values[index])
        else f"The best plan makes it {best}."
    )
    return f"{more}. {plan}"


def _attrition(state: Grind, sight: Sight) -> Odds:
    forecast = attrition_odds.forecast(state)
    sides = [
        Outlook(
            sight.names[index],
            sight.colours[index],
            forecast.victory[index],
            {"Breaks first": forecast.victory[1 - index], "Both at once": forecast.both_break},
            f"{lost.mean:,.0f} ({lost.low:,.0f} to {lost.high:,.0f}) of {state.start[index]:,}",
        )
        for index, lost in zip(SIDES, forecast.manpower_lost, strict=True)
    ]
    length = f"{forecast.mean_turns:.1f} turns, or {clock(round(forecast.mean_turns))} on the clock"
    caveats = [
        "that the battle stops once a side has lost over half",
        "that forces stay as they are",
    ]
    caveats += ["that the party does not decide it"] * (state.setup.party is not None)
    assumes = f"Assumes {listed(caveats)}. Losses are in manpower."
    if state.setup.all_or_nothing:
        assumes += " An all-or-nothing battle will go on beyond that point."
    return Odds(sides, length, assumes, forecast.both_break)


def scale_advice(state: State) -> str:
    if not isinstance(state, Grind) or state.setup.paper:
        return ""
    if min(state.start) > LONG_BATTLE:
        scale = scale_for(min(state.start) * state.setup.scale)
        return f"Expect over 15 turns. A scale of {scale:,} is quicker, and leaves more to luck."
    if max(state.start) < TOO_FEW:
        return (
            f"Under {TOO_FEW} a side, both armies usually break at once. 12d20 suits this better."
        )
    return ""
