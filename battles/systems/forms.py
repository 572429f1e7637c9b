"""The kinds of form that a system provides."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from django import forms
from django.http import QueryDict

from battles.models import MAX_NOTE, Battle
from battles.systems.options import Circumstances, Options
from battles.values.knowledge import labels_of
from campaign.amounts import AmountInput
from campaign.display.words import number
from campaign.forms import fields
from campaign.forms.merging import MergingForm
from rules.forces import Modifier
from rules.house import HouseRules
from rules.state import Event, State
from rules.twelve_d20.strength import BEST_PLAN, WORST_PLAN
from rules.values import SideIndex

Typed = Mapping[str, object]  # what a referee would have put in each box


class OptionsForm(forms.Form):
    """A system's boxes for the whole battle."""

    folded_under = ""  # a heading, if they are rarely wanted
    for_odds: tuple[str, ...] = ()  # those that the public odds page offers

    def options(self, house: HouseRules) -> Options:
        return Options(house)

    @classmethod
    def showing(cls, options: Options) -> Typed:
        return {}


class CircumstancesForm(forms.Form):
    """A system's boxes for one side."""

    ticks: Mapping[str, Modifier] = {}
    folded: tuple[str, ...] = ()
    folded_help = ""

    def ticked(self) -> tuple[Modifier, ...]:
        return tuple(each for name, each in self.ticks.items() if self.cleaned_data[name])

    @property
    def advantages(self) -> list[str]:
        return [name for name in self.fields if name not in self.folded]

    def holds_something(self, names: Iterable[str]) -> bool:
        """Whether any of these boxes is wrong, or says more than an empty one would."""
        usual = self.showing(Circumstances())
        return any(
            name in self.errors
            or self.data.get(self.add_prefix(name), "") not in ("", str(usual.get(name)))
            for name in names
        )

    def circumstances(self) -> Circumstances:
        return Circumstances(self.ticked())

    @classmethod
    def showing(cls, circumstances: Circumstances) -> Typed:
        return {name: each in circumstances.ticked for name, each in cls.ticks.items()}


class AssumptionsForm(forms.Form):
    """What the odds must be told."""

    title = ""


class RevisionForm(forms.Form):
    """Made for one moment of a battle. If that has passed, it is drawn again as it was typed."""

    battle: Battle
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def clean_revision(self) -> int:
        if self.cleaned_data["revision"] != self.battle.revision:
            self.data = data = cast(QueryDict, self.data).copy()
            data["revision"] = str(self.battle.revision)
            self.add_error(
                None,
                "The battle has moved on since this form was opened, so nothing was saved. "
                "Check it, and send it again.",
            )
        return self.battle.revision


class RulingForm(MergingForm, RevisionForm):
    """What the referee may do unasked. Each makes one step."""

    title = ""
    template = "panel.html"

    reason = forms.CharField(max_length=MAX_NOTE, required=False, widget=fields.text_box(2))
    public = forms.BooleanField(label="Players may read the reason", required=False)

    def __init__(
        self, data: QueryDict | None, battle: Battle, state: State, side: SideIndex, **options: Any
    ) -> None:
        super().__init__(data, **options)
        self.battle, self.state, self.side = battle, state, side
        self.labels = labels_of(state)
        self.initial["revision"] = battle.revision
        self.prepare()
        for last in ("reason", "public"):
            self.fields[last] = self.fields.pop(last)

    @classmethod
    def on_offer(cls, state: State) -> bool:
        return not (state.outcome or state.setup.paper)

    def prepare(self) -> None:
        pass

    def ruling(self, data: dict[str, Any]) -> Event:
        raise NotImplementedError


def plan_field() -> AmountInput:
    label = f"Plan, {number(WORST_PLAN)} to {number(BEST_PLAN)}"
    field = AmountInput(WORST_PLAN, BEST_PLAN, label=label, required=False)
    field.widget.attrs["placeholder"] = "1"
    return field
