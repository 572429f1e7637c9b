from django import forms

FORMATS = {
    "markdown": "Markdown: Bear, Ghost, Hugo, Jekyll",
    "html": "HTML: Blogger, WordPress",
    "rich": "Rich text: Substack",
    "discord": "Discord",
    "file": "One file, with its pictures",
}


class ExportForm(forms.Form):
    """Every box left empty is the choice that is safe for players."""

    format = forms.ChoiceField(choices=FORMATS, widget=forms.RadioSelect)
    no_dice = forms.BooleanField(label="Leave out the dice", required=False)
    front_matter = forms.BooleanField(label="Front matter, for Hugo and Jekyll", required=False)
    referee = forms.BooleanField(label="Referee’s copy, with every secret", required=False)
