"""Attrition's boxes: bonuses, scale, the party and the battlefield."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, cast

from django import forms
from django.http import QueryDict
from msgspec import DecodeError, json
from msgspec.structs import replace

from battles.systems.forms import AssumptionsForm, CircumstancesForm, OptionsForm, Typed
from battles.systems.options import Circumstances, Measure, ModifierKind, Options
from battles.systems.typed import ModifiersField, as_typed
from campaign.forms import fields
from rules.attrition.events import AttritionState
from rules.attrition.strength import STRONGHOLD, TERRAIN
from rules.attrition.zones import LAYOUTS, Zone
from rules.forces import Modifier
from rules.house import HouseRules

MEASURE: Measure = "worth"
MODIFIERS = ModifierKind(
    "bonuses", False, 0, 1_000_000, "war drums 10", Modifier("Stronghold", STRONGHOLD)
)
HAS_WAYS_OUT = HAS_DODGE_SAVES = False
DECIDES = True
_EARLIER = "earlier"
_PARTY: dict[str, Any] = {"": "with the players", "none": None, "0": 0, "1": 1}


def defences(name: str, multiplier: Fraction, stronghold: bool) -> Modifier | None:
    return Modifier(name, STRONGHOLD) if stronghold else None


def rematch_options(state: AttritionState, overrides: Mapping[str, bool]) -> Options:
    """On the field as it was last laid out, less what players have since been kept from seeing."""
    keys = {zone.key: f"z{number}" for number, zone in enumerate(state.zones, 1)}
    zones = tuple(
        replace(
            zone,
            key=keys[zone.key],
            neighbours=tuple(keys[key] for key in zone.neighbours),
            revealed=zone.revealed and not overrides.get(zone.key),
        )
        for zone in state.zones
    )
    setup = state.setup
    return Options(setup.house, setup.scale, setup.all_or_nothing, setup.party, zones)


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

    earlier_zones = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        if data.get("earlier_zones"):
            layout = cast(forms.ChoiceField, self.fields["layout"])
            layout.choices = [*cast(Any, layout.choices), (_EARLIER, "As in the earlier battle")]

    def clean_earlier_zones(self) -> tuple[Zone, ...]:
        try:
            return json.decode(self.cleaned_data["earlier_zones"] or "[]", type=tuple[Zone, ...])
        except DecodeError as error:
            raise forms.ValidationError("Open the rematch again.") from error

    def options(self, house: HouseRules) -> Options:
        data = self.cleaned_data
        zones = (LAYOUTS | {_EARLIER: data["earlier_zones"]}).get(data["layout"], ())
        return Options(
            house, data["scale"] or 1, data["all_or_nothing"], _PARTY[data["party"]], zones
        )

    @classmethod
    def showing(cls, options: Options) -> Typed:
        layouts = (name for name, zones in LAYOUTS.items() if zones == options.zones)
        layout = next(layouts, _EARLIER if options.zones else "")
        return {
            "earlier_zones": json.encode(options.zones).decode() if layout == _EARLIER else None,
            "party": next(name for name, party in _PARTY.items() if party == options.party),
            "layout": layout,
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
