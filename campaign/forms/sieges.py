"""Beginning and ending a siege, and choosing allies."""

from collections.abc import Mapping

from django import forms
from django.http import QueryDict

from campaign.forms import fields
from campaign.forms.merging import MergingForm
from campaign.models import Domain, Place
from campaign.places.sides import Allies


class BesiegeForm(forms.Form):
    blockade = forms.BooleanField(label="Its income stops", initial=True, required=False)

    def __init__(self, data: QueryDict | None, place: Place, blockade: bool) -> None:
        super().__init__(data, initial={"blockade": blockade})
        if not place.income:
            self.fields["blockade"].widget = forms.HiddenInput()


class SurrenderForm(forms.Form):
    to = forms.TypedChoiceField(label="It passes to", coerce=int)

    def __init__(self, data: QueryDict | None, besiegers: Mapping[int, str]) -> None:
        super().__init__(data)
        self.fields["to"].choices = besiegers  # type: ignore[attr-defined]


class AlliesForm(MergingForm, forms.Form):
    allies = forms.TypedMultipleChoiceField(
        label="Allied with",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Allies meet without a fight, and take one side in a battle. They learn none of "
        "each other’s secrets.",
    )

    def __init__(self, data: QueryDict | None, domain: Domain) -> None:
        others = fields.in_campaign(Domain, domain.campaign).exclude(pk=domain.pk)
        names = dict(others.values_list("pk", "name"))
        now = sorted(Allies(domain.campaign_id).of(domain.pk) & names.keys())
        super().__init__(data, initial={"allies": now})
        self.fields["allies"].choices = names  # type: ignore[attr-defined]
