"""One side of the set-up: its force, and its circumstances."""

from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict

from battles.forms.available import Available
from battles.forms.force import ForceForm
from battles.forms.rule_choice import RuleChoiceForm
from battles.forms.unknown import UnknownTypesForm
from battles.setup.plan import SidePlan
from battles.systems.forms import CircumstancesForm
from campaign.display.words import MAX_NAME
from campaign.forms.fields import unchecked


class SideForm(ForceForm):
    name = forms.CharField(label="Name of the side", max_length=MAX_NAME, required=False)
    players = forms.BooleanField(label="The player characters are here", required=False)

    def __init__(
        self, data: QueryDict, prefix: str, rules: RuleChoiceForm, available: Available
    ) -> None:
        super().__init__(data, prefix, rules.chosen, rules.yardstick, available)
        self.offered = rules.offered

    @cached_property
    def circumstances(self) -> CircumstancesForm:
        return self.system.CIRCUMSTANCES(self.data, prefix=self.prefix)

    @cached_property
    def by_system(self) -> list[CircumstancesForm]:
        """The other systems' boxes are out of sight, and whatever is in them does not count."""
        return [
            self.circumstances
            if each is self.system
            else unchecked(each.CIRCUMSTANCES(self.data, prefix=self.prefix))
            for each in self.offered.values()
        ]

    def has_players(self) -> bool:
        cast = self.everyone() if self.is_valid() else filter(self.comes, self.cast)
        return self.ticked("players") or any(each.player for each in cast)

    def has_advantages(self) -> bool:
        return any(part.holds_something(part.advantages) for part in self.by_system)

    def has_particulars(self) -> bool:
        """A name, characters or morale."""
        named = any(self.data.get(self.add_prefix(name)) for name in ("name", "characters"))
        return named or any(part.holds_something(part.folded) for part in self.by_system)

    def clean(self) -> dict[str, Any]:
        if not (self.lines or self.problems or any(map(self.heads, self.units))):
            self.add_error("troops", "This side has no troops yet.")
        return super().clean()

    def plan(self, values: UnknownTypesForm) -> SidePlan:
        data = self.cleaned_data
        return SidePlan(
            self.force(values), self.circumstances.circumstances(), data["name"], data["players"]
        )
