"""The rulings that every system has."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from django import forms

from battles.systems.forms import RulingForm, plan_field
from battles.systems.prompts import ENDINGS, WAYS_OUT
from battles.systems.table import system_of
from battles.systems.typed import MAX_MODIFIERS, ModifiersField
from battles.values.knowledge import Knowledge
from campaign.amounts import AmountInput
from campaign.display.words import labelled, troops
from campaign.forms import fields
from rules import battle as rules
from rules.forces import Modifier, Side, Unit
from rules.state import Changed, Decided, Event, Noted, PercentSet, State, Withdrew
from rules.values import RuleError, other


def armies_to_name(side: Side) -> dict[str, str]:
    return Knowledge.of_referee().armies_to_name(side)


def unit_labels(side: Side, units: Iterable[Unit]) -> dict[str, str]:
    """By key."""
    whose = {key: f" ({name})" for key, name in armies_to_name(side).items()}
    return {
        unit.key: labelled(unit.name, troops(unit.heads, unit.type)) + whose.get(unit.army, "")
        for unit in units
    }


class AnyTimeForm(RulingForm):
    @classmethod
    def on_offer(cls, state: State) -> bool:
        return True


class SidedForm(RulingForm):
    def choose_side(self, label: str, name: str = "side", nobody: str = "") -> None:
        choices = [*enumerate(self.labels.names), *([("", nobody)] if nobody else [])]
        self.fields[name] = forms.TypedChoiceField(
            label=label,
            choices=choices,
            coerce=int,
            empty_value=None,
            required=not nobody,
            widget=forms.RadioSelect,
        )

    def choose_way_out(self, as_set: dict[str, str]) -> None:
        if system_of(self.state).HAS_WAYS_OUT:
            choices = as_set | {k: label for k, label in WAYS_OUT.items() if k != "none"}
            self.fields["way_out"] = forms.ChoiceField(choices=choices, required=False)


class NoteForm(AnyTimeForm):
    title = "Add a note"

    def prepare(self) -> None:
        self.fields["reason"].label, self.fields["reason"].required = "Note", True
        self.fields["public"].label = "Players may read it"

    def ruling(self, data: dict[str, Any]) -> Event:
        return Noted()


class RetreatForm(SidedForm):
    title = "A side retreats"

    def prepare(self) -> None:
        self.choose_side("Who retreats")
        self.choose_way_out({"": "As at the set-up"})

    def ruling(self, data: dict[str, Any]) -> Event:
        way_out = data.get("way_out") or self.state.sides[data["side"]].way_out
        if way_out == "none":
            raise RuleError("That side had no way out. Choose one for it.", "way_out")
        return Decided(other(data["side"]), "retreat", way_out)


class SurrenderForm(SidedForm):
    title = "A side surrenders"

    def prepare(self) -> None:
        self.choose_side("Who surrenders")

    def ruling(self, data: dict[str, Any]) -> Event:
        return Decided(other(data["side"]), "surrender")


class CallOffForm(RulingForm):
    title = "Call the battle off"

    def ruling(self, data: dict[str, Any]) -> Event:
        return Decided(None, "called off")


class OutcomeForm(AnyTimeForm, SidedForm):
    title = "Force an outcome"

    def prepare(self) -> None:
        self.choose_side("Victor", nobody="Neither")
        endings = {ending: ENDINGS[ending] for ending in rules.endings(self.state.setup)}
        self.fields["ending"] = forms.ChoiceField(label="How it ends", choices=endings)
        self.choose_way_out({})

    def ruling(self, data: dict[str, Any]) -> Event:
        return Decided(data["side"], data["ending"], data.get("way_out") or "open")


class PercentForm(AnyTimeForm, SidedForm):
    title = "Set a casualty percentage"

    @classmethod
    def on_offer(cls, state: State) -> bool:
        """Where the referee gives each round's losses, it could be taken for one of those."""
        return system_of(state).DECIDES or bool(state.outcome)

    def prepare(self) -> None:
        self.choose_side("Whose losses")
        self.fields["percent"] = fields.WholeNumber(0, 100)

    def ruling(self, data: dict[str, Any]) -> Event:
        return PercentSet(data["side"], data["percent"])


class CorrectionForm(RulingForm):
    title = "Correct one roll"

    def prepare(self) -> None:
        label = system_of(self.state).throw_label
        made = [(t.key, label(self.state, t, self.labels)) for t in rules.correctable(self.state)]
        self.fields["roll"] = forms.ChoiceField(choices=made)
        self.fields["dice"] = forms.CharField(
            label="What came up", max_length=2000, required=False, help_text="Empty rolls it again."
        )

    @classmethod
    def on_offer(cls, state: State) -> bool:
        return bool(rules.correctable(state))


class WithdrawForm(RulingForm):
    title = "Withdraw units"

    def prepare(self) -> None:
        side = self.state.sides[self.side]
        self.fields["units"] = forms.MultipleChoiceField(
            label=self.labels.names[self.side],
            choices=unit_labels(side, side.fighting),
            widget=forms.CheckboxSelectMultiple,
        )

    def ruling(self, data: dict[str, Any]) -> Event:
        return Withdrew(self.side, tuple(data["units"]))


class ChangeForm(RulingForm):
    title = "Change the circumstances"
    template = "battles/change.html"

    def prepare(self) -> None:
        side, kind = self.state.sides[self.side], system_of(self.state).MODIFIERS
        for index, each in enumerate(side.modifiers):
            self.fields[f"amount-{index}"] = AmountInput(
                kind.least, kind.most, label=each.name, initial=each.amount
            )
            self.fields[f"drop-{index}"] = forms.BooleanField(
                label=f"Drop {each.name}", required=False
            )
        self.fields["more"] = ModifiersField(kind, label=f"New {kind.plural}")
        if kind.multiplies:
            self.fields["plan"], self.initial["plan"] = plan_field(), side.plan
            labels = unit_labels(side, side.fighting)
            for unit in side.fighting:
                self.fields[f"unit-{unit.key}"] = AmountInput(
                    0,
                    label=labels[unit.key],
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
