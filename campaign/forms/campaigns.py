"""A campaign's own settings, and referees' accounts."""

from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm

from campaign import house_rules
from campaign.forms import fields
from campaign.forms.fields import PUBLIC, text_box
from campaign.forms.merging import MergingForm
from campaign.models import Campaign, Referee
from campaign.rule_sets import uses


class NewRefereeForm(UserCreationForm):
    class Meta:
        model = Referee
        fields = ["username"]
        labels = {"username": "Your name"}
        help_texts = {"username": "One word, to log in with."}
        error_messages = {"username": {"invalid": "Use one word, of letters and digits."}}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""


class FirstRefereeForm(NewRefereeForm):
    start = forms.ChoiceField(
        label="Start with",
        choices={
            "sample": "The sample campaign, to look around",
            "battle": "A quick battle, from two typed lists",
            "sheet": "A campaign of my own, from a sheet",
        },
        initial="sample",
        required=False,
        widget=forms.RadioSelect,
        help_text="You can do the others later.",
    )

    def clean_start(self) -> str:
        return str(self.cleaned_data["start"] or "sample")


class CampaignForm(MergingForm, forms.ModelForm):
    class Meta:
        model = Campaign
        fields = ["name", "description"]
        widgets = {"description": text_box()}
        help_texts = {"description": PUBLIC}


class TableForm(MergingForm, forms.ModelForm):
    class Meta:
        model = Campaign
        fields = ["sharing", "player_dice"]
        labels = {
            "sharing": "A new battle is",
            "player_dice": "Dice, unless a battle says otherwise",
        }
        widgets = {"sharing": forms.RadioSelect, "player_dice": forms.RadioSelect}
        help_texts = {"player_dice": "Players roll for their own side, from their domain’s link."}


class HouseRuleFields(forms.Form):
    """The same options for a campaign, for one battle, and for the odds page."""

    casualties = fields.explained(house_rules.CASUALTIES, required=False)
    morale = fields.explained(house_rules.MORALE, label="Morale checks", required=False)
    morale_target = fields.WholeNumber(
        2, 100, label="Target, when rolling over for morale", required=False
    )
    dodge = fields.explained(house_rules.DODGE, label="Dodge saves", required=False)


class HouseRulesForm(MergingForm, HouseRuleFields, forms.ModelForm):
    class Meta:
        model = Campaign
        fields = ["casualties", "morale", "morale_target", "dodge", "encounters"]
        labels = {"encounters": "The Encounter Die, in Attrition"}
        widgets = {"encounters": text_box(8)}
        help_texts = {
            "encounters": "One line for each face, so eight lines make it a d8. A line that "
            "starts with “Nothing” is a quiet turn; one that names the “enemy party” is a "
            "meeting with it. Players read the line that comes up."
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields = {name: f for name, f in self.fields.items() if uses(self.instance, name)}
        for field in self.fields.values():
            field.required = True

    def clean_encounters(self) -> str:
        return "\n".join(
            e.text for e in house_rules.read_encounters(self.cleaned_data["encounters"])
        )


class DeleteCampaignForm(forms.Form):
    name = forms.CharField(label="Type the campaign’s name")

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        self.campaign = campaign

    def clean_name(self) -> str:
        if self.cleaned_data["name"].casefold().split() != self.campaign.name.casefold().split():
            raise forms.ValidationError("That is not its name, so nothing was deleted.")
        return self.campaign.name
