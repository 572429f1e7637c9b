"""What stays editable after a battle: its words, and who may see what."""

from typing import Any

from django import forms

from battles.models import PLAYERS_SIDES, Battle, Step
from battles.play.record import Record
from battles.secrecy.sharing import Sharing
from battles.secrecy.sight import Sight
from campaign.display.words import labelled, troops
from campaign.forms.fields import PRIVATE, PUBLIC, date_box, text_box


class WordsForm(forms.ModelForm):
    class Meta:
        model = Battle
        fields = [
            "title",
            "place",
            "world_date",
            "date",
            "session",
            "description",
            "closing",
            "note",
        ]
        widgets = {name: text_box(4) for name in ("description", "closing", "note")}
        help_texts = {
            "description": PUBLIC,
            "closing": PUBLIC,
            "note": PRIVATE,
        }

    def __init__(self, data: Any, battle: Battle) -> None:
        super().__init__(data, instance=battle)
        self.fields["date"].widget = date_box()
        sessions = battle.campaign.sessions.all()
        self.fields["session"] = forms.ModelChoiceField(
            sessions, required=False, empty_label="None"
        )


class StepNoteForm(forms.ModelForm):
    class Meta:
        model = Step
        fields = ["note", "private"]
        widgets = {"note": text_box()}


class SharingForm(forms.Form):
    shared = forms.BooleanField(label="Share this battle with the players", required=False)
    players_side = forms.ChoiceField(
        label="The players’ side",
        required=False,
        help_text="The campaign link and exports have its exact figures.",
    )
    revealed = forms.BooleanField(label="Reveal the enemy’s exact figures", required=False)
    odds = forms.BooleanField(label="Say how likely the result was", required=False)
    hidden = forms.MultipleChoiceField(
        label="Hidden from players",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Hiding a domain or an army hides all that belongs to it. In Attrition, "
        "a side with a hidden unit shows no manpower or dice, since they would give it away.",
    )
    offered = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, record: Record) -> None:
        battle, names = record.battle, dict[str, str]()
        for side in record.state.sides:
            names |= {army.domain.key: f"{army.domain.name} (domain)" for army in side.armies}
            names |= {army.key: f"{army.name} (army)" for army in side.armies}
            names |= {u.key: labelled(u.name, troops(u.heads, u.type)) for u in side.units}
            names |= {each.key: each.name for each in side.characters}
        initial = {
            "shared": battle.shared,
            "players_side": battle.players_side,
            "revealed": battle.revealed,
            "odds": bool(battle.chances),
        }
        super().__init__(
            data, initial=initial | {"hidden": battle.hidden, "offered": " ".join(battle.hidden)}
        )
        self.record = record
        self.fields["hidden"].choices = names  # type: ignore[attr-defined]
        sight = Sight(record.state, marked=battle.hidden)
        sides = dict(zip(PLAYERS_SIDES, (*sight.names, "Neither"), strict=True))
        usual = "Neither" if sight.players_side is None else sight.names[sight.players_side]
        self.fields["players_side"].choices = {"": f"By who is there: {usual}"} | sides  # type: ignore[attr-defined]
        if battle.rehearsal:
            del self.fields["shared"]
        if record.setup.paper:
            del self.fields["odds"]

    def sharing(self) -> Sharing:
        data = self.cleaned_data
        # Only a box that was shown ticked can be cleared, so an old tab reveals no newer secret.
        cleared = set(data["offered"].split()) - set(data["hidden"])
        return Sharing(
            data.get("shared", False),
            data["players_side"],
            data["revealed"],
            data.get("odds", False),
            data["hidden"],
            cleared,
        )
