"""12d20's boxes: multipliers, plans, morale, house rules, and what to assume about ties."""

from collections.abc import Mapping
from fractions import Fraction

from django import forms
from msgspec.structs import replace

from battles.systems.forms import (
    AssumptionsForm,
    CircumstancesForm,
    OptionsForm,
    RulingForm,
    Typed,
    plan_field,
)
from battles.systems.options import Circumstances, Measure, ModifierKind, Options
from battles.systems.prompts import WAYS_OUT
from battles.systems.typed import ModifiersField, as_typed
from campaign.amounts import LEAST_MULTIPLIER, MOST_MULTIPLIER
from campaign.display.words import number
from campaign.forms import fields
from campaign.forms.campaigns import HouseRuleFields
from rules.forces import USUAL_MORALE, Modifier
from rules.house import HouseRules
from rules.state import State
from rules.twelve_d20.strength import FORT

MEASURE: Measure = "value"
MODIFIERS = ModifierKind(
    "multipliers",
    True,
    LEAST_MULTIPLIER,
    MOST_MULTIPLIER,
    "hill 1.2, night 0.8",
    Modifier("Fort", FORT),
)
HAS_WAYS_OUT = HAS_DODGE_SAVES = True
DECIDES = True
FAILURES = {"no effect": "has no effect", "one less": "costs a die", "lost": "loses the battle"}


def defences(name: str, multiplier: Fraction, stronghold: bool) -> Modifier | None:
    return Modifier(name, multiplier) if multiplier != 1 else None


def rematch_options(state: State, overrides: Mapping[str, bool]) -> Options:
    return Options(state.setup.house)


class HouseRulesForm(HouseRuleFields, OptionsForm):
    folded_under = "House rules"
    for_odds = tuple(HouseRuleFields.base_fields)

    def options(self, house: HouseRules) -> Options:
        return Options(replace(house, **{name: v for name, v in self.cleaned_data.items() if v}))

    @classmethod
    def showing(cls, options: Options) -> Typed:
        return {name: getattr(options.house, name) for name in cls.base_fields}


class SideForm(CircumstancesForm):
    ticks = {"fort": MODIFIERS.fortified}
    folded = ("morale", "morale_modifier")
    folded_help = (
        f"Left empty, morale is the largest army’s, or {USUAL_MORALE}. "
        "The modifier counts only when rolling over."
    )

    fort = forms.BooleanField(label=f"Holds a fort, × {number(FORT)}", required=False)
    multipliers = ModifiersField(MODIFIERS, label="Other multipliers")
    plan = plan_field()
    way_out = forms.ChoiceField(choices=WAYS_OUT, required=False)
    morale = fields.WholeNumber(0, 100, required=False)
    morale_modifier = fields.WholeNumber(-100, 100, required=False)

    def circumstances(self) -> Circumstances:
        data = self.cleaned_data
        return Circumstances(
            self.ticked(),
            tuple(data["multipliers"]),
            data["plan"] or Fraction(1),
            data["way_out"] or "open",
            data["morale"],
            data["morale_modifier"],
        )

    @classmethod
    def showing(cls, circumstances: Circumstances) -> Typed:
        return {
            **super().showing(circumstances),
            "multipliers": as_typed(circumstances.typed),
            "plan": circumstances.plan,
            "way_out": circumstances.way_out,
            "morale": circumstances.morale,
            "morale_modifier": circumstances.morale_modifier,
        }


class ScenesForm(AssumptionsForm):
    title = "What to assume about ties"

    scene_success = fields.WholeNumber(
        0, 100, label="Chance that a scene succeeds, %", required=False
    )
    scene_failure = forms.ChoiceField(label="A failed scene", choices=FAILURES, required=False)
    scene_side = forms.TypedChoiceField(
        label="With players on both sides, a scene is for",
        choices={0: "The first side", 1: "The second side"},
        coerce=int,
        required=False,
    )
    scene_success.widget.attrs["placeholder"] = "50"
    scene_success.error_messages = dict.fromkeys(
        scene_success.error_messages,
        "The chance that a scene succeeds is a whole number from 0 to 100.",
    )


OPTIONS: type[OptionsForm] = HouseRulesForm
CIRCUMSTANCES: type[CircumstancesForm] = SideForm
ASSUMPTIONS: type[AssumptionsForm] = ScenesForm
RULINGS: Mapping[str, type[RulingForm]] = {}
