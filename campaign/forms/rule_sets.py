"""Choosing a campaign's rules: as it is made, and in its settings."""

from collections.abc import Mapping
from typing import Any

from django import forms

from campaign.display.words import MAX_NAME
from campaign.forms.merging import MergingForm
from campaign.models import Campaign, Column
from campaign.models.campaigns import built_in_systems
from campaign.models.columns import TOTALS
from campaign.rule_sets import HEADS, NAMES, OTHER, strength_columns


def game_box() -> forms.CharField:
    return forms.CharField(label="The game’s name", max_length=MAX_NAME, required=False)


def strength_box(columns: Mapping[str, Column]) -> forms.ChoiceField:
    named = {key: f"{each.name}, {TOTALS[each.total].lower()}" for key, each in columns.items()}
    return forms.ChoiceField(label="Strength is", choices={HEADS: "Heads"} | named, required=False)


class NewCampaignForm(forms.ModelForm):
    rules = forms.ChoiceField(
        label="Its battles use",
        choices={
            "": "12d20 and Attrition, which are built in",
            **{name: f"Only {NAMES[name]}" for name in built_in_systems()},
            OTHER: NAMES[OTHER],
        },
        initial="",
        required=False,
        widget=forms.RadioSelect,
        help_text="You can change this in Settings.",
    )
    game = game_box()

    class Meta:
        model = Campaign
        fields = ["name", "game"]

    def clean(self) -> dict[str, Any]:
        if chosen := self.cleaned_data.get("rules"):
            self.instance.systems = [chosen]
        return self.cleaned_data | ({} if chosen == OTHER else {"game": ""})


class RuleSetsForm(MergingForm, forms.ModelForm):
    systems = forms.MultipleChoiceField(
        label="Its battles use",
        choices=NAMES,
        widget=forms.CheckboxSelectMultiple,
        help_text="What only the others need is put away. No figure or battle is lost.",
        error_messages={"required": "Tick at least one."},
    )
    game = game_box()

    class Meta:
        model = Campaign
        fields = ["systems", "game", "strength"]

    def __init__(self, data: Any, instance: Campaign) -> None:
        super().__init__(data, instance=instance)
        columns = strength_columns(instance)
        self.fields["strength"] = strength_box(columns)
        if instance.strength not in columns:
            self.initial["strength"] = HEADS
        if not columns:  # nothing to choose from, so the first battle that has a choice asks
            del self.fields["strength"]

    def clean_systems(self) -> list[str]:
        return [name for name in NAMES if name in self.cleaned_data["systems"]]

    def clean_strength(self) -> str:
        """The box is out of sight without other rules, so it is no choice."""
        seen = OTHER in self.cleaned_data.get("systems", ())
        return str(self.cleaned_data["strength"] if seen else self.instance.strength)
