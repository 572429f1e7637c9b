"""One side of the set-up: its force, and its circumstances."""

from fractions import Fraction
from typing import Any

from django import forms
from msgspec.structs import replace

from battles.forms.force import ForceForm, UnknownTypesForm
from battles.forms.typed import ModifiersField
from battles.muster import Muster
from campaign.amounts import AmountInput
from campaign.forms import fields
from campaign.models.campaigns import MAX_NAME
from rules.attrition.strength import STRONGHOLD, TERRAIN
from rules.forces import USUAL_MORALE, Modifier, Side
from rules.twelve_d20.strength import BEST_PLAN, FORT, WORST_PLAN

WAYS_OUT = {"open": "Open", "chokepoint": "A chokepoint", "none": "None"}
ONE_CLICK = {
    "12d20": {"fort": Modifier("Fort", FORT)},
    "attrition": {
        "terrain": Modifier("Terrain", TERRAIN),
        "stronghold": Modifier("Stronghold", STRONGHOLD),
    },
}
_ONLY_IN = {
    "12d20": ("multipliers", "plan", "way_out", "morale", "morale_modifier"),
    "attrition": ("bonuses",),
}


def plan_field() -> AmountInput:
    field = AmountInput(WORST_PLAN, BEST_PLAN, label="Plan, 0.8 to 1.2", required=False)
    field.widget.attrs["placeholder"] = "1"
    return field


class SideForm(ForceForm):
    name = forms.CharField(label="Name of the side", max_length=MAX_NAME, required=False)
    players = forms.BooleanField(label="The player characters are here", required=False)
    fort = forms.BooleanField(label="Holds a fort, × 1.5", required=False)
    multipliers = ModifiersField("12d20", label="Other multipliers")
    plan = plan_field()
    way_out = forms.ChoiceField(choices=WAYS_OUT, required=False)
    morale = fields.WholeNumber(0, 100, required=False)
    morale_modifier = fields.WholeNumber(-100, 100, required=False)
    terrain = forms.BooleanField(label="Advantageous terrain, + 30", required=False)
    stronghold = forms.BooleanField(label="A stronghold, + 50", required=False)
    bonuses = ModifiersField("attrition", label="Other bonuses")

    def clean(self) -> dict[str, Any]:
        # The other system's boxes are out of sight, so whatever is in them does not count.
        for system, names in _ONLY_IN.items():
            for name in names if system != self.system else ():
                self.errors.pop(name, None)
                self.cleaned_data.pop(name, None)
        if not (self.lines or self.problems or any(map(self.heads, self.companies))):
            self.add_error("troops", "This side has no troops yet.")
        return super().clean()

    def side(self, muster: Muster, values: UnknownTypesForm, holding: Modifier | None) -> Side:
        data, (units, armies, characters) = self.cleaned_data, self.arrivals(muster, values)
        # A holding is the fort or the stronghold, so ticking that too must not count it twice.
        ticked = {name: each for name, each in ONE_CLICK[self.system].items() if data[name]}
        if holding:
            ticked["fort" if self.system == "12d20" else "stronghold"] = holding
        modifiers = list(ticked.values())
        modifiers += data.get("multipliers") or data.get("bonuses") or []
        side = Side(
            units,
            data["name"],
            armies,
            characters,
            players=data["players"] or any(each.player for each in characters),
            modifiers=tuple(modifiers),
            plan=data.get("plan") or Fraction(1),
            way_out=data.get("way_out") or "open",
        )
        morale = self._morale() if data.get("morale") is None else data["morale"]
        modifier = data.get("morale_modifier")
        modifier = morale - USUAL_MORALE if modifier is None else modifier
        return replace(side, morale=morale, morale_modifier=modifier)

    def _morale(self) -> int:
        """Allies follow the largest army among them."""
        heads = {a.pk: sum(map(self.heads, self.available.units[a.pk])) for a in self.armies}
        largest = max(self.armies, key=lambda army: heads[army.pk], default=None)
        return largest.morale if largest else USUAL_MORALE
