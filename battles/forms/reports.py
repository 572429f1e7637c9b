"""What stays editable after a battle: its words, and who may see what."""

from typing import Any

from django import forms
from django.http import QueryDict

from battles.models import ENEMY_FIGURES, PLAYERS_SIDES, Battle, Step
from battles.replay.record import Record
from battles.secrecy.exactness import Exactness
from battles.secrecy.sharing import Secrets, Sharing
from battles.secrecy.tellings import days_to_go
from battles.values.knowledge import labels_of
from campaign.display.words import within
from campaign.forms.fields import PRIVATE, PUBLIC, date_box, text_box
from campaign.forms.known_to import known_to
from campaign.forms.merging import MergingForm
from campaign.forms.roster import offer_day
from campaign.forms.sighted import days_on_the_road
from campaign.hiding import knows
from campaign.models.campaigns import PLAYER_DICE
from campaign.readers import run_by_players

_NEWS = "news-"


class WordsForm(MergingForm, forms.ModelForm):
    class Meta:
        model = Battle
        fields = [
            "title",
            "place",
            "day",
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
        offer_day(self, battle.campaign)
        sessions = battle.campaign.sessions.all()
        self.fields["session"] = forms.ModelChoiceField(
            sessions, required=False, empty_label="None"
        )


class StepNoteForm(MergingForm, forms.ModelForm):
    class Meta:
        model = Step
        fields = ["note", "private"]
        widgets = {"note": text_box()}


class SharingForm(MergingForm, forms.Form):
    shared = forms.BooleanField(label="Share this battle with the players", required=False)
    player_dice = forms.ChoiceField(label="Dice", required=False)
    players_side = forms.ChoiceField(
        label="The players’ side",
        required=False,
        help_text="The campaign link and exports have its exact figures.",
    )
    enemy_figures = forms.ChoiceField(
        label="Enemy figures",
        choices=ENEMY_FIGURES,
        help_text="Unless they are exact, the enemy’s losses are told as a share: “about half”.",
    )
    disclosed = forms.MultipleChoiceField(
        label="Players’ exact figures",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Players run several domains, so each one’s figures are its own unless ticked.",
    )
    odds = forms.BooleanField(label="Say how likely the result was", required=False)
    hidden = forms.MultipleChoiceField(
        label="Hidden from players",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="These follow the rosters, except where you change one here. "
        "A domain or an army takes all that belongs to it along.",
    )

    def __init__(self, data: QueryDict | None, record: Record) -> None:
        super().__init__(data)
        battle, secrets, names = record.battle, Secrets(record), labels_of(record.state).names
        things, usual = secrets.labels(), secrets.exactness.usual_players_side()
        self.initial = {
            "shared": battle.shared,
            "player_dice": battle.player_dice,
            "players_side": battle.players_side,
            "enemy_figures": battle.enemy_figures,
            "odds": bool(battle.chances),
            "disclosed": [" ".join(pair).strip() for pair in battle.disclosed],
            "hidden": list(filter(secrets.is_hidden, things)),
        }
        if control := known_to(battle.campaign_id, battle.secret):
            del self.fields["shared"]
            self.fields["known_to"], self.initial["known_to"] = control, battle.secret
            self.order_fields(["known_to"])
        usual_dice = PLAYER_DICE[battle.campaign.player_dice]
        choices = {
            "hidden": secrets.labels_with_who_knows(),
            "player_dice": {"": f"As usual: {usual_dice.lower()}"} | PLAYER_DICE,
            "disclosed": _disclosures(secrets.exactness),
            "players_side": {"": f"By who is there: {'Neither' if usual is None else names[usual]}"}
            | dict(zip(PLAYERS_SIDES, (*names, "Neither"), strict=True)),
        }
        for name, offered in choices.items():
            self.fields[name].choices = offered  # type: ignore[attr-defined]
        if choices["disclosed"]:
            self.fields[
                "players_side"
            ].help_text = "It counts once their figures are ticked for everyone."
        else:
            del self.fields["disclosed"]
        if battle.rehearsal:
            self.fields.pop("shared", None)
            self.fields.pop("known_to", None)
        if battle.rehearsal or battle.status != "open":
            del self.fields["player_dice"]
        if record.setup.paper or not record.system.DECIDES:
            del self.fields["odds"]
        if battle.campaign.takes_orders and not battle.rehearsal:
            self._offer_news(battle)

    def _offer_news(self, battle: Battle) -> None:
        riding, boxes = days_to_go(battle), []
        for domain in run_by_players(battle.campaign_id):
            if not knows(domain.key, battle.secret):
                boxes.append(name := f"{_NEWS}{domain.pk}")
                label = f"Days until {within(domain.name)} hears of it"
                self.fields[name] = days_on_the_road(label, blank="Never")
                self.initial[name] = riding.get(domain.pk)
        self.order_fields(["known_to", "shared", *boxes])

    def _toggled(self, name: str) -> dict[str, bool]:
        now, seen = (
            set(self.cleaned_data.get(name, ())),
            set(self.initial[name] if name in self.fields else ()),
        )
        return {key: key in now for key in now ^ seen}

    def sharing(self) -> Sharing:
        plain = {"shared", "known_to", "player_dice", "players_side", "enemy_figures", "odds"}
        plain &= set(self.changed_data)
        disclose = {key.partition(" ")[::2]: on for key, on in self._toggled("disclosed").items()}
        return Sharing(
            **{name: self.cleaned_data[name] for name in plain},
            hide=self._toggled("hidden"),
            disclose=disclose,
            news={
                int(name.removeprefix(_NEWS)): self.cleaned_data[name]
                for name in self.changed_data
                if name.startswith(_NEWS)
            },
        )


def _disclosures(exactness: Exactness) -> dict[str, str]:
    domains, choices = exactness.run_by_players if exactness.rivals else {}, {}
    for owner, name in domains.items():
        choices[owner] = f"Show those of {name} to everyone, and in exports"
        choices |= {
            f"{owner} {to}": f"Show those of {name} to {reader}"
            for to, reader in domains.items()
            if to != owner
        }
    return choices
