"""Which rules a battle is under: of those that its campaign uses, unless it was on paper."""

from django import forms
from django.http import QueryDict

from battles.forms.force import shows_dodge
from battles.forms.unknown import tag
from battles.setup.yardstick import Yardstick
from battles.systems.options import Options
from battles.systems.table import SYSTEMS
from campaign.forms.rule_sets import game_box, strength_box
from campaign.models import Campaign
from campaign.rule_sets import HEADS, OTHER, strength_columns

WITH_ODDS = [name for name, system in SYSTEMS.items() if system.DECIDES]


def usual_system(campaign: Campaign) -> str:
    return next(name for name in SYSTEMS if name in campaign.systems)


class RuleChoiceForm(forms.Form):
    """With no campaign, it is for the public odds page."""

    def __init__(self, data: QueryDict, campaign: Campaign | None) -> None:
        self.campaign, typed = campaign, data.get("system", "")
        wanted = WITH_ODDS
        if campaign:
            # Rules that are put away are not forbidden: a rematch or an open page may have them.
            more = SYSTEMS if data.get("mode") == "paper" else (typed, data.get("earlier", ""))
            wanted = [*campaign.systems, *more]
        self.offered = {name: system for name, system in SYSTEMS.items() if name in wanted}
        self.name = typed if typed in self.offered else next(iter(self.offered))
        self.chosen, self.own_game = SYSTEMS[self.name], self.name == OTHER
        self.yardstick = Yardstick(self.chosen.MEASURE)
        self.in_use = bool(campaign and OTHER in campaign.systems)
        self.asked: list[str] = []
        super().__init__(data)
        self.fields["system"] = forms.ChoiceField(
            label="Rules",
            choices={name: system.LABEL for name, system in self.offered.items()},
            widget=forms.RadioSelect if len(self.offered) > 1 else forms.HiddenInput,
        )
        if campaign and self.own_game:
            self._ask_about_game(data.copy(), campaign)
        # Of the choice itself, and of the boxes that hang on it.
        dodge = shows_dodge(self.chosen, campaign)
        self.choice_shape = " ".join(self.offered)
        self.shape = tag(f"{self.choice_shape} {self.own_game} {dodge} {self.asked}")

    def _ask_about_game(self, data: QueryDict, campaign: Campaign) -> None:
        """Each is asked once, or every time where Settings has put it away."""
        columns = strength_columns(campaign)
        self.fields |= {"game": game_box(), "strength": strength_box(columns)}
        if not (campaign.game and self.in_use):
            self.asked.append("game")
        if columns and not (campaign.strength in (*columns, HEADS) and self.in_use):
            self.asked.append("strength")
        data.setdefault("game", campaign.game)
        data.setdefault("strength", campaign.strength if campaign.strength in columns else HEADS)
        self.data = data
        if column := columns.get(str(data["strength"])):
            self.yardstick = Yardstick(self.chosen.MEASURE, column.name, column)

    def named(self, options: Options) -> Options:
        if not self.own_game:
            return options
        return options._replace(game=self.cleaned_data["game"], measure=self.yardstick.name)

    def settings(self) -> dict[str, str]:
        """What the campaign keeps."""
        return {name: self.cleaned_data[name] for name in self.asked if self.cleaned_data[name]}
