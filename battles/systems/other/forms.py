"""Other rules have no boxes at the set-up, and no odds: the campaign names the game."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Any

from markupsafe import Markup

from battles.systems.forms import AssumptionsForm, CircumstancesForm, OptionsForm, RulingForm
from battles.systems.odds import Odds
from battles.systems.options import NO_MODIFIERS, Measure, Options
from rules.forces import Modifier
from rules.state import State
from rules.values import RuleError

MEASURE: Measure = "strength"
MODIFIERS = NO_MODIFIERS
HAS_WAYS_OUT = HAS_DODGE_SAVES = DECIDES = False
OPTIONS: type[OptionsForm] = OptionsForm
CIRCUMSTANCES: type[CircumstancesForm] = CircumstancesForm
ASSUMPTIONS: type[AssumptionsForm] = AssumptionsForm
RULINGS: Mapping[str, type[RulingForm]] = {}


def defences(name: str, multiplier: Fraction, stronghold: bool) -> Modifier | None:
    return None


def rematch_options(state: State, overrides: Mapping[str, bool]) -> Options:
    return Options(state.setup.house, game=state.setup.game, measure=state.setup.measure)


def odds(state: State, assumed: Mapping[str, Any]) -> Odds:
    raise RuleError("There are no odds under rules of your own.")


def odds_in_depth(state: State, assumed: Mapping[str, Any], chance: Random) -> Markup:
    return Markup()


def odds_in_general() -> Markup:
    return Markup()
