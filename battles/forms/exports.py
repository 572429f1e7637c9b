from typing import Any

from django import forms
from django.http import QueryDict

from battles.exports.formats import FORMATS
from battles.secrecy.audience import REFEREE, Audience, players_of
from campaign.display.words import within
from campaign.readers import run_by_players


class ExportForm(forms.Form):
    """Every box left empty is the choice that is safe for all players."""

    format = forms.ChoiceField(
        choices={name: each.label for name, each in FORMATS.items()}, widget=forms.RadioSelect
    )
    domain = forms.ChoiceField(label="For", required=False)
    no_dice = forms.BooleanField(label="Leave out the dice", required=False)
    no_map = forms.BooleanField(label="Leave out the map", required=False)
    front_matter = forms.BooleanField(label="Front matter, for Hugo and Jekyll", required=False)
    referee = forms.BooleanField(label="Referee’s copy, with every secret", required=False)

    def __init__(self, data: QueryDict, campaign: int, rehearsal: bool = False) -> None:
        super().__init__(data)
        self.players = {str(each.pk): each for each in run_by_players(campaign)}
        names = {pk: f"The players of {within(each.name)}" for pk, each in self.players.items()}
        self.fields["domain"].choices = {"": "The whole table", **names}  # type: ignore[attr-defined]
        if rehearsal or (len(names) < 2 and not data.get("domain")):
            del self.fields["domain"]
        if rehearsal:
            box = self.fields["referee"]
            box.initial, box.disabled = True, True
            box.help_text = "A rehearsal has no other copy, since players never see one."

    def clean(self) -> dict[str, Any]:
        return self.cleaned_data | {"domain": self.players.get(self.cleaned_data.get("domain", ""))}

    @property
    def audience(self) -> Audience:
        return REFEREE if self.cleaned_data["referee"] else players_of(self.cleaned_data["domain"])
