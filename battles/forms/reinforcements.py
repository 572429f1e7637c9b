from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from battles.forms.available import Available
from battles.forms.force import ForceForm, UnknownTypesForm
from battles.forms.rulings import RulingForm
from battles.muster import Muster
from campaign.forms import fields
from rules.state import Event, Joined


class ReinforcementsForm(RulingForm):
    title = "Bring reinforcements"
    template = "battles/reinforce.html"
    hidden = forms.BooleanField(label="Hide them from players", required=False)

    def prepare(self) -> None:
        data = self.data if isinstance(self.data, QueryDict) else QueryDict()
        system = self.state.setup.system
        available = Available(self.record.battle.campaign, data.getlist("a-armies"), self.record)
        self.force = ForceForm(data, "a", system, available)
        self.values = UnknownTypesForm(data, system, [self.force])

    def problems(self) -> list[str]:
        return fields.problems(self.force, self.values) if self.is_bound else []

    def clean(self) -> dict[str, Any]:
        if not (self.force.is_valid() and self.values.is_valid()):
            raise ValidationError("Something below needs changing.")
        return self.cleaned_data

    def ruling(self, data: dict[str, Any]) -> Event:
        self.muster = Muster(self.record.battle)
        units, armies, characters = self.force.arrivals(self.muster, self.values)
        if not (units or characters):
            raise ValidationError("Choose an army, or type who arrives.")
        here = {army.key for army in self.state.sides[self.side].armies}
        new = tuple(army for army in armies if army.key not in here)
        if data["hidden"]:
            for arrivals in (units, new, characters):
                self.muster.hidden |= {each.key for each in arrivals}
        return Joined(self.side, units, new, characters)
