"""12d20's odds in words, and the tables and charts of the public odds page.

The sums are imported where they are used, because numpy would slow every start.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from random import Random
from typing import TYPE_CHECKING, Any, cast

from django.template.loader import render_to_string
from markupsafe import Markup
from msgspec.structs import replace

from battles.systems.odds import Odds, Outlook
from battles.systems.twelve_d20.forms import FAILURES
from battles.systems.twelve_d20.narration import narrate_round
from battles.values.knowledge import labels_of
from battles.visible.report_parts import Entry
from campaign import house_rules
from campaign.display.words import chance as in_words
from campaign.display.words import number, troop_noun
from rules import battle as rules
from rules.questions import Question
from rules.state import State
from rules.twelve_d20.events import RoundFought, TwelveD20State
from rules.twelve_d20.rounds import MORALE_CHECK_AT, ROUND_DIE, SLAUGHTER_AT, SceneResult, band
from rules.twelve_d20.strength import BEST_PLAN, FULL_HAND, advantage, dice_ratio, heads_to_shift
from rules.values import SIDES, SideIndex, with_side

if TYPE_CHECKING:
    from rules.chances import Spread
    from rules.twelve_d20.odds import Scenes

_BANDS = {
    "tie": ("gold", "A tie"),
    "goes on": ("slate", f"1 or {MORALE_CHECK_AT - 1}: it goes on"),
    "morale": ("azure", f"{MORALE_CHECK_AT} to {SLAUGHTER_AT - 1}: a morale check"),
    "slaughter": ("crimson", f"{SLAUGHTER_AT} or more: a slaughter"),
}


def scenes_in(state: State, assumed: Mapping[str, object]) -> "Scenes | None":
    from rules.twelve_d20.odds import Scenes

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


def in_percent(lost: "Spread") -> str:
    return f"{lost.mean:.0f}% ({lost.low:.0f} to {lost.high:.0f}%)"


def odds(state: TwelveD20State, assumed: Mapping[str, Any]) -> Odds:
    from rules.twelve_d20.odds import forecast
    from rules.twelve_d20.odds_of_losses import DETACHMENT_STEPS

    labels, scenes = labels_of(state), scenes_in(state, assumed)
    expected, house = forecast(state, scenes), state.setup.house
    sides = [
        Outlook(
            labels.names[index],
            labels.colours[index],
            outcomes["victory"],
            {result.capitalize(): p for result, p in outcomes.items() if result != "victory"},
            in_percent(expected.percent_lost[index]),
        )
        for index, outcomes in zip(SIDES, expected.outcomes, strict=True)
    ]
    ties = ""
    if scenes:
        ties = (
            f"a tie is a scene for {labels.within(scenes.side)} that succeeds "
            f"{in_words(scenes.success)} of the time and otherwise {FAILURES[scenes.failure]}, "
            "and that "
        )
    method = house_rules.CASUALTIES[house.casualties].lower()
    assumes = (
        f"Assumes that {ties}forces and ways out stay as they are. "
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
    return Odds(sides, f"{expected.mean_rounds:.1f} rounds", assumes, advice=advice)


def _what_would_change(state: TwelveD20State, index: SideIndex) -> str:
    side, values = state.sides[index], state.values

    def ratio_with(value: Fraction) -> str:
        return "{}:{}".format(*dice_ratio(with_side(values, index, value)))

    unit = max(side.fighting, key=lambda unit: unit.total)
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


def odds_in_depth(state: TwelveD20State, assumed: Mapping[str, Any], chance: Random) -> Markup:
    from rules.twelve_d20.odds import forecast

    methods, labels = [], labels_of(state)
    for method, name in house_rules.CASUALTIES.items():
        setup = replace(state.setup, house=replace(state.setup.house, casualties=method))
        lost = forecast(replace(state, setup=setup), scenes_in(state, assumed)).percent_lost
        methods.append((name, [in_percent(each) for each in lost]))
    rounds, question = [], cast(Question, rules.ask(state))
    for nth in range(1, 11):
        entry, fought = Entry(str(nth)), rules.answer(state, question.reply({}, chance))[0]
        entry.text = narrate_round(cast(RoundFought, fought), labels, True, entry)
        rounds.append(entry)
    context = {"names": labels.names, "methods": methods, "rounds": rounds}
    return Markup(render_to_string("twelve_d20/methods.html", context))


@cache
def odds_in_general() -> Markup:
    from rules.twelve_d20.odds import leads

    gaps = [(gap, _BANDS[band(abs(gap))][0]) for gap in range(1 - ROUND_DIE, ROUND_DIE)]
    ratios = []
    for weaker in range(FULL_HAND, 0, -1):
        chances, tie = leads((FULL_HAND, weaker)).tolist(), ROUND_DIE - 1
        text = (
            f"The stronger side leads {in_words(sum(chances[tie + 1 :]))} of the time, "
            f"ties {in_words(chances[tie])} and trails {in_words(sum(chances[:tie]))}."
        )
        ratios.append((FULL_HAND, weaker, chances, text))
    context = {"bands": _BANDS.values(), "gaps": gaps, "ratios": ratios}
    return Markup(render_to_string("twelve_d20/ratios.html", context))
