from django import forms

from battles.exports.formats import FORMATS


class ExportForm(forms.Form):
    """Every box left empty is the choice that is safe for players."""

    format = forms.ChoiceField(
        choices={name: each.label for name, each in FORMATS.items()}, widget=forms.RadioSelect
    )
    no_dice = forms.BooleanField(label="Leave out the dice", required=False)
    front_matter = forms.BooleanField(label="Front matter, for Hugo and Jekyll", required=False)
    referee = forms.BooleanField(label="Referee’s copy, with every secret", required=False)
