"""Attrition's odds in words."""

from collections.abc import Mapping
from random import Random
from typing import Any

from markupsafe import Markup

from battles.systems.attrition.narration import clock
from battles.systems.odds import Odds, Outlook
from battles.values.knowledge import labels_of
from campaign.display.words import listed
from rules.attrition.events import AttritionState
from rules.values import SIDES


def odds(state: AttritionState, assumed: Mapping[str, Any]) -> Odds:
    from rules.attrition import odds as attrition_odds  # numpy would slow every start

    forecast, labels = attrition_odds.forecast(state), labels_of(state)
    sides = [
        Outlook(
            labels.names[index],
            labels.colours[index],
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
    if state.setup.party is not None:
        caveats.append("that the party does not decide it")
    assumes = f"Assumes {listed(caveats)}. Losses are in manpower."
    if state.setup.all_or_nothing:
        assumes += " An all-or-nothing battle will go on beyond that point."
    return Odds(sides, length, assumes)


def odds_in_depth(state: AttritionState, assumed: Mapping[str, Any], chance: Random) -> Markup:
    return Markup()


def odds_in_general() -> Markup:
    return Markup()
