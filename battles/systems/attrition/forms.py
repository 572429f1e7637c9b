"""Attrition's boxes: bonuses, scale, the party and the battlefield."""

from fractions import Fraction
from typing import Any

from django import forms

from battles.systems.forms import AssumptionsForm, CircumstancesForm, OptionsForm, Typed
from battles.systems.options import Circumstances, Measure, ModifierKind, Options
from battles.systems.typed import ModifiersField, as_typed
from campaign.forms import fields
from rules.attrition.strength import STRONGHOLD, TERRAIN
from rules.attrition.zones import LAYOUTS
from rules.forces import Modifier
from rules.house import HouseRules

MEASURE: Measure = "worth"
MODIFIERS = ModifierKind(
    "bonuses", False, 0, 1_000_000, "war drums 10", Modifier("Stronghold", STRONGHOLD)
)
HAS_WAYS_OUT = HAS_DODGE_SAVES = False
_PARTY: dict[str, Any] = {"": "with the players", "none": None, "0": 0, "1": 1}


def defences(name: str, multiplier: Fraction, stronghold: bool) -> Modifier | None:
    return Modifier(name, STRONGHOLD) if stronghold else None


class FieldForm(OptionsForm):
    for_odds = ("scale",)

    party = forms.ChoiceField(
        label="The party is",
        choices={
            "": "With the player characters’ side, if any",
            "none": "Not on the field",
            "0": "With the first side",
            "1": "With the second side",
        },
        required=False,
    )
    layout = forms.ChoiceField(
        label="Battlefield",
        choices={"": "No zones, or lay them out later"} | {n: n.capitalize() for n in LAYOUTS},
        required=False,
    )
    scale = fields.WholeNumber(1, required=False, help_text="Manpower is divided by it.")
    all_or_nothing = forms.BooleanField(label="All or nothing: nobody retreats", required=False)

    def options(self, house: HouseRules) -> Options:
        data = self.cleaned_data
        zones = LAYOUTS.get(data["layout"], ())
        return Options(
            house, data["scale"] or 1, data["all_or_nothing"], _PARTY[data["party"]], zones
        )

    @classmethod
    def showing(cls, options: Options) -> Typed:
        return {
            "party": next(name for name, party in _PARTY.items() if party == options.party),
            "layout": next((name for name, zones in LAYOUTS.items() if zones == options.zones), ""),
            "scale": options.scale,
            "all_or_nothing": options.all_or_nothing,
        }


class SideForm(CircumstancesForm):
    ticks = {"terrain": Modifier("Terrain", TERRAIN), "stronghold": MODIFIERS.fortified}

    terrain = forms.BooleanField(label=f"Advantageous terrain, + {TERRAIN}", required=False)
    stronghold = forms.BooleanField(label=f"A stronghold, + {STRONGHOLD}", required=False)
    bonuses = ModifiersField(MODIFIERS, label="Other bonuses")

    def circumstances(self) -> Circumstances:
        return Circumstances(self.ticked(), tuple(self.cleaned_data["bonuses"]))

    @classmethod
    def showing(cls, circumstances: Circumstances) -> Typed:
        return {**super().showing(circumstances), "bonuses": as_typed(circumstances.typed)}


OPTIONS: type[OptionsForm] = FieldForm
CIRCUMSTANCES: type[CircumstancesForm] = SideForm
ASSUMPTIONS: type[AssumptionsForm] = AssumptionsForm
