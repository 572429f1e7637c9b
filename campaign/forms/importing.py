"""The roster import: what was read, the preview, and the referee's choices in it."""

from fractions import Fraction
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from campaign.amounts import AmountInput
from campaign.columns import Columns
from campaign.display.words import MAX_NAME, listed, number
from campaign.forms import fields
from campaign.forms.pasting import PastedForm
from campaign.models import Campaign, UnitType
from campaign.models.columns import OWNERS, TOTALS
from campaign.reading import (
    Question,
    read_roster,
)
from campaign.reading.own_headings import Keeping
from campaign.reading.wages import Terms
from campaign.roster.sheets.difference import MOST_RATES, Difference
from campaign.roster.sheets.own_columns import NUMBER, WORDS, ColumnPlan, OwnColumns
from campaign.roster.sheets.plans import Choices, TypePlan, tag
from campaign.roster.sheets.present import plain
from campaign.roster.sheets.types import CHANGE, Types, figures
from campaign.rule_sets import put_away, uses

# More than these means that a column was misread.
MOST_NEW_TYPES = 1_000
MOST_NEW_ARMIES = 2_000
MOST_ASKED = 100  # at a time
MOST_PROBLEMS = 20

_OWNERS = {part: name for part, name in OWNERS.items() if part != "place"} | {"": "Leave it out"}
_HOLDS = {WORDS: "Words", NUMBER: "A number"} | {t: f"Total per {t}" for t in TOTALS if t}


def _either(label: str, **options: str) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(options.items()), widget=forms.RadioSelect)


class ImportForm(PastedForm):
    army = fields.ArmyChoice(None, label="Add to", required=False, empty_label="A new army")
    new_army = forms.CharField(label="New army’s name", max_length=MAX_NAME, required=False)
    new_domain = forms.CharField(label="Its domain", max_length=MAX_NAME, required=False)
    mode = _either(
        "Where an army already has the unit",
        update="Set its numbers to these",
        add="Leave it, and add these as new units",
    )
    wages = _either("Each wage is for", head="One head", unit="The whole unit")

    def __init__(
        self, data: QueryDict | None, files: MultiValueDict, campaign: Campaign, **options: Any
    ) -> None:
        self.campaign, self.unreadable = campaign, ""
        self.sent = self._with_file(data, files) if data is not None else QueryDict(mutable=True)
        self.sent.setdefault("mode", "update")
        self.sent.setdefault("wages", "head")
        super().__init__(None if data is None else self.sent, **options)
        self.fields["army"].offer(campaign)  # type: ignore[attr-defined]

        self.answers = {n[4:]: str(self.sent[n]) for n in self.sent if n.startswith("ask-")}
        self.columns = Columns(campaign.pk)
        text = self.sent.get("text", "")
        self.reading = read_roster(text, self.answers, self._keeping() if text else None)
        self.difference: Difference | None = None
        self.digest = ""
        self.rates: list[str] = []  # their boxes

    def _keeping(self) -> Keeping:
        return Keeping(
            {plain(each.name) for each in self.columns.by_key.values() if each.part != "place"},
            put_away(self.campaign),
        )

    def clean(self) -> dict[str, Any]:
        if self.unreadable:
            raise ValidationError({"file": self.unreadable})
        if self.reading.problems:
            raise ValidationError(list(self.reading.unasked) or "Say how these lines are meant.")
        if not self.reading.lines:
            raise ValidationError({"text": "Paste some units, or choose a file."})
        if not self.errors:
            self._compare()
        return self.cleaned_data

    def _compare(self) -> None:
        difference = Difference(self.campaign, self.columns, self.reading.lines, self._choices())
        for count, most, what in (
            (len(difference.types.unsettled), MOST_NEW_TYPES, "unit types"),
            (sum(not plan.army.pk for plan in difference.armies.plans), MOST_NEW_ARMIES, "armies"),
        ):
            if count > most:
                raise ValidationError(
                    f"That would make over {most:,} new {what}. "
                    "Check the column headings, or import it in parts."
                )
        for plan in difference.types.unsettled:
            self._settle(difference.types, plan)
        for column in difference.columns.new:
            self._settle_column(difference.columns, column)
        for terms in list(difference.rates)[:MOST_RATES]:
            difference.rates[terms] = self._rate(terms)
        difference.compare()
        self.difference, self.digest = difference, difference.digest()
        if problems := difference.findings.problems:
            raise ValidationError(list(dict.fromkeys(problems))[:MOST_PROBLEMS])
        if "confirm" in self.sent and difference.findings.unanswered:
            raise ValidationError("Nothing is saved yet. Answer the questions below first.")
        # Only what the referee has seen previewed can be confirmed.
        if "confirm" in self.sent and self.sent.get("previewed") != self.digest:
            raise ValidationError(
                "Nothing is saved yet. The text, your choices or the rosters have changed since "
                "the preview. Check this one, and confirm it."
            )

    def _choices(self) -> Choices:
        data = self.cleaned_data
        return Choices(
            army=data["army"].pk if data["army"] else None,
            new_army=data["new_army"],
            new_domain=data["new_domain"],
            adding=data["mode"] == "add",
            whole_wages=data["wages"] == "unit",
            answers=self.answers,
            rest_new="rest_new" in self.sent,
            reveal="reveal" in self.sent,
            dropped=set(self.sent.getlist("drop")),
            drop_all="drop_all" in self.sent,
        )

    def _settle(self, types: Types, plan: TypePlan) -> None:
        choices = [("", "A new type")]
        if plan.like:
            choices.append((CHANGE, f"{plan.like}, changed to these figures"))
        choices += [(str(kind.pk), kind.name) for kind in types.named.all]
        box = forms.ChoiceField(label="Counts as", choices=choices, required=False)
        choice = self._answer(f"type-{plan.tag}", box, plan.suggested)
        given = figures(plan.line, plan.like)
        value, worth = (
            self._answer(
                f"{name}-{plan.tag}", AmountInput(label=label, initial=given[name]), given[name]
            )
            if uses(self.campaign, name)
            else given[name]
            for name, label in (("value", "Combat value"), ("worth", "Attrition worth"))
        )
        types.settle(plan, choice, value, worth)

    def _settle_column(self, columns: OwnColumns, plan: ColumnPlan) -> None:
        def chosen(name: str, label: str, options: dict[str, str], usual: str) -> str:
            widget = forms.Select({"aria-label": f"{plan.column} {label}"})
            box = forms.ChoiceField(choices=list(options.items()), required=False, widget=widget)
            return str(self._answer(f"{name}-{plan.tag}", box, usual))

        part = chosen("part", "belongs to", _OWNERS, plan.column.part if plan.kept else "")
        columns.settle(plan, part, chosen("holds", "holds", _HOLDS, plan.holds) or plan.holds)

    def _rate(self, terms: Terms) -> Fraction | None:
        """It is needed only to confirm, so that a first preview asks and does not refuse."""
        box = AmountInput(
            Fraction(1, 10_000),
            label=f"What is 1 {terms}, in {Terms(self.campaign.coin, self.campaign.period)}?",
            required="confirm" in self.sent,
            error_messages={"required": "Give the rate, such as 0.1 or 30."},
        )
        self.rates.append(name := f"rate-{tag(terms)}")
        return self._answer(name, box, "") or None

    def _answer(self, name: str, box: forms.Field, usual: Any) -> Any:
        """Add a box to the preview. It holds the usual answer until the referee gives another."""
        self.fields[name] = box
        self.sent.setdefault(name, usual if isinstance(usual, str) else number(usual))
        try:
            return box.clean(self.sent[name])
        except ValidationError as error:
            self.add_error(name, error)
            return usual

    def questions(self) -> list[Question]:
        """Those that are answered stay, so that their answers are sent again."""
        if not self.difference:
            return list(self.reading.questions)
        findings = self.difference.findings
        waiting = [key for key in findings.questions if key not in self.answers]
        later = set(waiting[MOST_ASKED:])
        return [
            *self.reading.questions,
            *(q for q in findings.questions.values() if q.key not in later),
        ]

    def figures_of(self, kind: UnitType) -> str:
        """Those that the campaign's rules read."""
        both = (("value", "combat value"), ("worth", "worth"))
        return listed(f"{n} {number(getattr(kind, f))}" for f, n in both if uses(self.campaign, f))

    @property
    def has_wages(self) -> bool:
        """Whether they might be for whole units, which a download's never are."""
        return any(line["wage"] is not None and not line.exact for line in self.reading.lines)
