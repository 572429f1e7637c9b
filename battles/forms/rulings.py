"""What the referee may do unasked. Each form makes one step."""

from fractions import Fraction
from typing import Any

from django import forms
from django.http import QueryDict

from battles import play
from battles.forms.side import WAYS_OUT, plan_field
from battles.forms.typed import MAX_MODIFIERS, RANGES, ModifiersField
from battles.models import MAX_NOTE
from battles.muster import Muster
from battles.prompts import ENDINGS, MEETINGS, throw_label
from battles.record import Record
from battles.reports.forces import unit_label
from battles.reports.sight import Sight
from campaign.amounts import AmountInput
from campaign.forms import fields
from rules import battle as rules
from rules.attrition.events import EnemyPartyMet
from rules.forces import Modifier
from rules.state import Changed, Decided, Event, Noted, PercentSet, Withdrew
from rules.values import RuleError, SideIndex, other


class RulingForm(forms.Form):
    title = ""
    template = "panel.html"
    muster: Muster | None = None

    revision = forms.IntegerField(widget=forms.HiddenInput)
    reason = forms.CharField(max_length=MAX_NOTE, required=False, widget=fields.text_box(2))
    public = forms.BooleanField(label="Players may read the reason", required=False)

    def __init__(
        self, data: QueryDict | None, record: Record, side: SideIndex, **options: Any
    ) -> None:
        super().__init__(data, **options)
        self.record, self.state, self.side = record, record.state, side
        self.sight = Sight(record.state)
        self.initial["revision"] = record.battle.revision
        self.prepare()
        for last in ("reason", "public"):
            self.fields[last] = self.fields.pop(last)

    def prepare(self) -> None:
        pass

    def ruling(self, data: dict[str, Any]) -> Event:
        raise NotImplementedError

    def keep(self) -> None:
        data = self.cleaned_data
        ruling, private = self.ruling(data), not data["public"]
        play.rule(
            self.record.battle, data["revision"], ruling, data["reason"], private, self.muster
        )

    def choose_side(self, label: str, name: str = "side", nobody: str = "") -> None:
        choices = [*enumerate(self.sight.names), *([("", nobody)] if nobody else [])]
        self.fields[name] = forms.TypedChoiceField(
            label=label,
            choices=choices,
            coerce=int,
            empty_value=None,
            required=not nobody,
            widget=forms.RadioSelect,
        )

    def choose_way_out(self, as_set: dict[str, str]) -> None:
        if self.state.setup.system == "12d20":
            choices = as_set | {k: label for k, label in WAYS_OUT.items() if k != "none"}
            self.fields["way_out"] = forms.ChoiceField(choices=choices, required=False)


class NoteForm(RulingForm):
    title = "Add a note"

    def prepare(self) -> None:
        self.fields["reason"].label, self.fields["reason"].required = "Note", True
        self.fields["public"].label = "Players may read it"

    def ruling(self, data: dict[str, Any]) -> Event:
        return Noted()


class RetreatForm(RulingForm):
    title = "A side retreats"

    def prepare(self) -> None:
        self.choose_side("Who retreats")
        self.choose_way_out({"": "As at the set-up"})

    def ruling(self, data: dict[str, Any]) -> Event:
        way_out = data.get("way_out") or self.state.sides[data["side"]].way_out
        if way_out == "none":
            raise RuleError("That side had no way out. Choose one for it.", "way_out")
        return Decided(other(data["side"]), "retreat", way_out)


class SurrenderForm(RulingForm):
    title = "A side surrenders"

    def prepare(self) -> None:
        self.choose_side("Who surrenders")

    def ruling(self, data: dict[str, Any]) -> Event:
        return Decided(other(data["side"]), "surrender")


class CallOffForm(RulingForm):
    title = "Call the battle off"

    def ruling(self, data: dict[str, Any]) -> Event:
        return Decided(None, "called off")


class OutcomeForm(RulingForm):
    title = "Force an outcome"

    def prepare(self) -> None:
        self.choose_side("Victor", nobody="Neither")
        endings = {ending: ENDINGS[ending] for ending in rules.endings(self.state.setup)}
        self.fields["ending"] = forms.ChoiceField(label="How it ends", choices=endings)
        self.choose_way_out({})

    def ruling(self, data: dict[str, Any]) -> Event:
        return Decided(data["side"], data["ending"], data.get("way_out") or "open")


class PercentForm(RulingForm):
    title = "Set a casualty percentage"

    def prepare(self) -> None:
        self.choose_side("Whose losses")
        self.fields["percent"] = fields.WholeNumber(0, 100)

    def ruling(self, data: dict[str, Any]) -> Event:
        return PercentSet(data["side"], data["percent"])


class MeetingForm(RulingForm):
    title = "Meet the enemy party"
    result = forms.ChoiceField(label="How it went", choices=MEETINGS, widget=forms.RadioSelect)

    def ruling(self, data: dict[str, Any]) -> Event:
        return EnemyPartyMet(data["result"])


class CorrectionForm(RulingForm):
    title = "Correct one roll"

    def prepare(self) -> None:
        made = [
            (t.key, throw_label(self.state, self.sight, t)) for t in rules.correctable(self.state)
        ]
        self.fields["roll"] = forms.ChoiceField(choices=made)
        self.fields["dice"] = forms.CharField(
            label="What came up", max_length=2000, required=False, help_text="Empty rolls it again."
        )

    def keep(self) -> None:
        data, battle = self.cleaned_data, self.record.battle
        private = not data["public"]
        play.correct(battle, data["revision"], data["roll"], data["dice"], data["reason"], private)


class WithdrawForm(RulingForm):
    title = "Withdraw units"

    def prepare(self) -> None:
        units = self.state.sides[self.side].fighting
        self.fields["units"] = forms.MultipleChoiceField(
            label=self.sight.names[self.side],
            choices=[(unit.key, unit_label(self.sight, self.side, unit)) for unit in units],
            widget=forms.CheckboxSelectMultiple,
        )

    def ruling(self, data: dict[str, Any]) -> Event:
        return Withdrew(self.side, tuple(data["units"]))


class ChangeForm(RulingForm):
    title = "Change the circumstances"
    template = "battles/change.html"

    def prepare(self) -> None:
        side, system = self.state.sides[self.side], self.state.setup.system
        for index, each in enumerate(side.modifiers):
            self.fields[f"amount-{index}"] = AmountInput(
                *RANGES[system], label=each.name, initial=each.amount
            )
            self.fields[f"drop-{index}"] = forms.BooleanField(
                label=f"Drop {each.name}", required=False
            )
        kind = "multipliers" if system == "12d20" else "bonuses"
        self.fields["more"] = ModifiersField(system, label=f"New {kind}")
        if system == "12d20":
            self.fields["plan"], self.initial["plan"] = plan_field(), side.plan
            for unit in side.fighting:
                self.fields[f"unit-{unit.key}"] = AmountInput(
                    0,
                    label=unit_label(self.sight, self.side, unit),
                    initial=unit.multiplier,
                    required=False,
                )

    def ruling(self, data: dict[str, Any]) -> Event:
        side = self.state.sides[self.side]
        modifiers = [
            Modifier(each.name, data[f"amount-{index}"])
            for index, each in enumerate(side.modifiers)
            if not data[f"drop-{index}"]
        ] + data["more"]
        if len(modifiers) > 2 * MAX_MODIFIERS:
            raise RuleError(f"A side has at most {2 * MAX_MODIFIERS} of these.")
        typed = {u.key: (u.multiplier, data.get(f"unit-{u.key}")) for u in side.fighting}
        own = {key: now for key, (was, now) in typed.items() if now not in (None, was)}
        plan = data.get("plan") or Fraction(1)
        if (tuple(modifiers), plan, own) == (side.modifiers, side.plan, {}):
            raise RuleError("That would change nothing.")
        return Changed(self.side, tuple(modifiers), plan, own)
