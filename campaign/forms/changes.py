"""Forms for the changes that are each one posting."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, cast

from django import forms
from django.db.models import Field, Q

from campaign.amounts import AmountInput
from campaign.columns import Columns
from campaign.display.words import MAX_NAME, listed, number, troops
from campaign.forms import fields
from campaign.forms.confirming import ConfirmingForm
from campaign.ledger.strength import unit_count, unit_counts
from campaign.models import Army, Campaign, Captives, Character, Domain, Unit, UnitType
from campaign.models.ledger import POSTING_KINDS
from campaign.roster import back_pay, changes
from campaign.roster.musters import falls_on
from campaign.roster.unit_types import ORDINARY_SOLDIER
from campaign.rule_sets import uses


class PostingForm(forms.Form):
    reason = fields.reason()

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        self.campaign = campaign
        self.fields["reason"] = self.fields.pop("reason")  # last, after the form's own

    def _add(self, name: str, field: forms.Field) -> None:
        self.fields |= {name: field, "reason": self.fields.pop("reason")}


class UnitChangeForm(PostingForm):
    heads = fields.WholeNumber(1, label="How many")

    def __init__(self, data: Any, unit: Unit, kind: str) -> None:
        super().__init__(data, unit.campaign)
        self.unit, self.kind, self.now = unit, kind, unit_count(unit)
        self.prepare()

    def prepare(self) -> None:
        pass

    def _tell_of_totals(self, box: str, what_follows: str) -> None:
        """A figure for a whole unit does not follow its heads, so an army's total will move."""
        columns = Columns(self.campaign.pk).of("unit").values()
        whole = [c for c in columns if c.total == "unit" and self.now.counts_for(c, 1)]
        if figures := listed([column.stated(self.now.cell(column.name)) for column in whole]):
            told = f"{what_follows.format(figures)} You can change that in the grid."
            self.fields[box].help_text = f"{self.fields[box].help_text} {told}".strip()


class SplitForm(UnitChangeForm):
    name = forms.CharField(label="Name of the new unit", max_length=MAX_NAME, required=False)

    def prepare(self) -> None:
        self._tell_of_totals("heads", "Each part will count for the whole {}.")


class MergeForm(ConfirmingForm, UnitChangeForm):
    into = forms.TypedChoiceField(coerce=int, help_text="A unit of the same type in this army.")

    def prepare(self) -> None:
        del self.fields["heads"]
        self._tell_of_totals("into", "Its {} is not added to the other’s.")
        alike = unit_counts(army=self.unit.army_id, type=self.unit.type_id, archived=False)
        self.fields["into"].choices = [  # type: ignore[attr-defined]
            (unit.pk, f"{unit.name} {troops(unit.heads, unit.type)}")
            for unit in alike
            if unit.pk != self.unit.pk
        ]

    def clean(self) -> dict[str, Any]:
        if "into" in self.cleaned_data:
            into = Unit.objects.select_related("type").get(pk=self.cleaned_data["into"])
            if warning := " ".join(self._doubts(into)):
                self.confirm("into", warning, "Merge them all the same")
        return self.cleaned_data

    def _doubts(self, into: Unit) -> Iterator[str]:
        if dropped := changes.dropped_by_merging(self.unit, into):
            yield f"{self.unit} would lose its {listed(dropped)}. {into} keeps its own."
        if into.leaves == self.unit.leaves:
            return
        if into.leaves is None:
            yield f"{self.unit} is due to leave, but would then stay."
        else:
            day = self.campaign.calendar.write(falls_on(self.campaign, into.leaves))
            yield f"{into} is due to leave on {day}, and all of them would then go."


class TransferForm(UnitChangeForm):
    heads = fields.WholeNumber(
        1, label="How many", required=False, help_text="Leave empty for all, and their wounded."
    )
    army = fields.ArmyChoice(None, label="To", empty_label="Choose…")

    def prepare(self) -> None:
        self._tell_of_totals("heads", "If only some go, each part will count for the whole {}.")
        army: Any = self.fields["army"]
        army.offer(self.campaign)
        army.queryset = army.queryset.exclude(pk=self.unit.army_id)


class DismissForm(UnitChangeForm):
    heads = fields.WholeNumber(
        1, label="How many", required=False, help_text="Leave empty for all, and their wounded."
    )

    def prepare(self) -> None:
        campaign, now = self.campaign, self.now
        paid = self.unit.army.domain.purse and now.wage
        later = "On a day to come, the whole unit leaves"
        later += ", and that day’s preview offers its back pay." if paid else "."
        day = fields.DayField(campaign, ahead=True, label="On", required=False, help_text=later)
        day.widget.attrs["placeholder"] = "Today, or +6"
        self._add("day", day)
        if (self.unit.leaves or 0) > campaign.today:
            self.initial["day"] = self.unit.leaves
        part = back_pay.part_of_period(campaign, campaign.today) if paid else Fraction(0)
        if owed := back_pay.earned((now.heads + now.wounded) * (now.wage or 0), part):
            offer = f"{number(owed)} {campaign.coin} for all of them, if they leave today."
            label = "Pay their wages up to today"
            self._add("pay", forms.BooleanField(label=label, required=False, help_text=offer))
            self.initial["pay"] = True

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("day") in (None, self.campaign.today):
            data["day"] = None
        elif data["day"] < self.campaign.today:
            self.add_error("day", "Give a day that is still to come, or none.")
        elif data.get("heads"):
            self.add_error(
                "heads", "Only a whole unit leaves later. Split it first, or empty this."
            )
        return data


UNIT_CHANGES: dict[str, tuple[str, type[UnitChangeForm]]] = {
    "split": ("Split", SplitForm),
    "merge": ("Merge", MergeForm),
    "transfer": ("Transfer", TransferForm),
    "dismiss": ("Dismiss", DismissForm),
}


def unit_changes(campaign: Campaign) -> dict[str, tuple[str, type[UnitChangeForm]]]:
    """With no date, there is nothing to dismissing that the grid does not do."""
    return {k: v for k, v in UNIT_CHANGES.items() if k != "dismiss" or campaign.day is not None}


class CaptiveForm(PostingForm):
    kind = forms.ChoiceField(
        label="What becomes of them",
        choices={kind: POSTING_KINDS[kind] for kind in changes.FREEINGS},
        initial="ransom",
        widget=forms.RadioSelect,
    )
    heads = fields.WholeNumber(1, label="How many")
    home = forms.ChoiceField(label="Unless they die, they go to", required=False)
    measures: tuple[str, ...] = ()  # the figures of their type that it asks for
    of_new_type = False

    def __init__(self, data: Any, held: Captives | Character) -> None:
        super().__init__(data, held.campaign)
        self.held = held
        if Domain.objects.filter(campaign=self.campaign, purse=True).exists():
            self._add(
                "ransom",
                fields.money(
                    self.campaign,
                    "Any ransom",
                    help_text="From their domain’s purse to their captor’s.",
                ),
            )
            if not (held.army_id if isinstance(held, Character) else held.unit_id):
                self._ask_who_pays()
        if isinstance(held, Character):
            del self.fields["heads"], self.fields["home"]
        else:
            self.initial["heads"] = sum(held.entries.values_list("heads", flat=True))
            self._offer_homes(held)
            self.of_new_type = changes.is_of_unknown_type(held)
            if self.of_new_type:
                self._ask_for_figures(held)

    def _ask_for_figures(self, band: Captives) -> None:
        self.measures = tuple(name for name in ORDINARY_SOLDIER if uses(self.campaign, name))
        for name in self.measures:
            column = cast(Field, UnitType._meta.get_field(name))
            box = AmountInput(
                label=f"{band.type}: {column.verbose_name}",
                help_text=f"Only if they form a new unit. {column.help_text}",
                required=False,
            )
            self._add(name, box)

    def _ask_who_pays(self) -> None:
        purses = fields.in_campaign(Domain, self.campaign).filter(purse=True)
        others = (
            each for each in purses.values_list("pk", "name") if each[0] != self.held.captor_id
        )
        choices = [("", "Choose…"), *others, ("outside", "Someone who keeps no purse")]
        joining = (
            "" if isinstance(self.held, Character) else "Unless they join an army, which pays."
        )
        self._add(
            "payer",
            forms.ChoiceField(label="Who pays", choices=choices, required=False, help_text=joining),
        )

    def _offer_homes(self, band: Captives) -> None:
        usual = changes.usual_home(band)
        alike = Q(type__name__folded=band.type) | Q(pk=usual.pk if isinstance(usual, Unit) else 0)
        units = Unit.objects.filter(
            alike, campaign=self.campaign, archived=False, army__archived=False
        )
        armies = fields.in_campaign(Army, self.campaign).values_list("pk", "name")
        named = units.order_by("army__name__natural", "pk").values_list(
            "pk", "name", "type__name", "army__name"
        )
        self.fields["home"].choices = [  # type: ignore[attr-defined]
            ("", "Choose…"),
            (
                "Join a unit",
                [(f"unit-{pk}", f"{name or kind}, in {army}") for pk, name, kind, army in named],
            ),
            ("Form a new unit", [(f"army-{pk}", f"A new unit in {name}") for pk, name in armies]),
            ("nowhere", "Nowhere: they leave the campaign"),
        ]
        if usual:
            self.initial["home"] = f"{'unit' if isinstance(usual, Unit) else 'army'}-{usual.pk}"

    def clean_ransom(self) -> Fraction | None:
        ransom: Fraction | None = self.cleaned_data["ransom"]
        if ransom and self.cleaned_data.get("kind") != "ransom":
            raise forms.ValidationError(
                "Only a ransom moves money. Choose Ransomed, or clear this."
            )
        return ransom

    def clean_payer(self) -> Domain | None:
        data = self.cleaned_data
        if data.get("ransom") and not (data["payer"] or data.get("home")):
            raise forms.ValidationError("They belong to no army, so say who pays the ransom.")
        return Domain.objects.get(pk=data["payer"]) if data["payer"].isdecimal() else None

    def clean_home(self) -> Unit | Army | None:
        kind, _, pk = self.cleaned_data["home"].partition("-")
        if not kind and self.cleaned_data.get("kind") != "perish":
            raise forms.ValidationError("They have no unit to return to. Say where they go.")
        if not pk:
            return None
        return Unit.objects.get(pk=pk) if kind == "unit" else Army.objects.get(pk=pk)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if isinstance(data.get("home"), Army) and data.get("kind") != "perish":
            for name in self.measures:
                if name in data and data[name] is None:
                    self.add_error(name, "This type is new to the campaign, so give one.")
            if self.of_new_type and isinstance(self.held, Captives) and not self.errors:
                figures = ORDINARY_SOLDIER | {name: data[name] for name in self.measures}
                kind = UnitType(campaign=self.campaign, name=self.held.type, **figures)
                data["home"] = changes.NewUnit(data["home"], kind)
        return data


class ReversalForm(forms.Form):
    reason = fields.reason()
