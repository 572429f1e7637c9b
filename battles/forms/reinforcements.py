from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from battles.forms.available import Available
from battles.forms.force import ForceForm
from battles.forms.rulings import unit_labels
from battles.forms.unknown import UnknownTypesForm
from battles.setup.plan import ChosenForce
from battles.setup.yardstick import Yardstick
from battles.systems.forms import RulingForm
from battles.systems.table import system_of
from campaign.forms import fields


class ReinforcementsForm(RulingForm):
    title = "Bring reinforcements"
    template = "battles/reinforce.html"
    hidden = forms.BooleanField(label="Hide them from players", required=False)

    def prepare(self) -> None:
        data = self.data if isinstance(self.data, QueryDict) else QueryDict()
        system = system_of(self.state)
        available = Available(
            self.battle.campaign, data.getlist("a-armies"), self.battle, self.state, self.side
        )
        yardstick = Yardstick.of_battle(self.battle.campaign, self.state.setup)
        self.force = ForceForm(data, "a", system, yardstick, available)
        self.values = UnknownTypesForm(data, yardstick, available, self.force.unknown())
        side = self.state.sides[self.side]
        if away := [unit for unit in side.units if unit.withdrawn]:
            self.fields["returning"] = forms.MultipleChoiceField(
                label="Bring back units that withdrew",
                choices=unit_labels(side, away),
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )

    def problems(self) -> list[str]:
        return fields.problems(self.force, self.values) if self.is_bound else []

    def clean(self) -> dict[str, Any]:
        if not (self.force.is_valid() and self.values.is_valid()):
            raise ValidationError("Something below needs changing.")
        if self.cleaned_data.get("returning") and self.cleaned_data["hidden"]:
            self.add_error(
                "hidden",
                "Only newcomers can be hidden here. To hide a unit that comes back, use Players.",
            )
        return self.cleaned_data

    def arrivals(self) -> ChosenForce:
        return self.force.force(self.values)
