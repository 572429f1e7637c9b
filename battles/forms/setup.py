"""The set-up page. It is always bound, so that a blank one and a rematch are the same thing."""

from functools import cached_property
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from battles import play, secrets, storage
from battles.forms.available import Available
from battles.forms.force import UnknownTypesForm
from battles.forms.side import SideForm
from battles.models import SYSTEMS, Battle, new_slug
from battles.muster import Muster
from campaign import house_rules, ledger
from campaign.forms import fields
from campaign.forms.campaigns import HouseRuleFields
from campaign.models import Campaign, Holding
from campaign.models.campaigns import MAX_NAME
from rules import battle as rules
from rules.attrition.strength import STRONGHOLD
from rules.forces import Modifier, Side
from rules.state import Setup, State
from rules.values import SIDES, Pair, RuleError, SideIndex
from rules.zones import LAYOUTS

MODES = {"battle": "A battle", "rehearsal": "A rehearsal", "paper": "Already fought on paper"}
_SLUG = r"\A[0-9a-f]{10}\Z"
_WHICH = {"0": "The first side", "1": "The second side"}


class SidesForm(HouseRuleFields):
    """Two sides and the rules that they fight under: all that the odds page needs."""

    side_form = SideForm
    system = forms.ChoiceField(label="Rules", choices=SYSTEMS, widget=forms.RadioSelect)
    scale = fields.WholeNumber(1, required=False, help_text="Manpower is divided by it.")

    def __init__(self, data: QueryDict, campaign: Campaign | None = None) -> None:
        super().__init__(data)
        self.campaign = campaign
        self.rules_name = "attrition" if data.get("system") == "attrition" else "12d20"
        self.available = Available(campaign, data.getlist("a-armies") + data.getlist("b-armies"))
        self.sides = [self.side_form(data, p, self.rules_name, self.available) for p in "ab"]
        self.values = UnknownTypesForm(data, self.rules_name, self.sides)
        self.muster = Muster()
        self.state: State | None = None

    def clean(self) -> dict[str, Any]:
        self.errors.pop("scale" if self.rules_name == "12d20" else "morale_target", None)
        if self.errors:
            return self.cleaned_data
        if not all(form.is_valid() for form in (*self.sides, self.values)):
            raise ValidationError("Something below needs changing.", "below")
        first, second = self.sides
        both = [str(army) for army in first.armies if army in second.armies]
        both += [str(each) for each in first.everyone() if each.pk and each in second.everyone()]
        if both:
            raise ValidationError(f"{both[0]} cannot be on both sides.")
        try:
            self.setup = self.build((self.side(0), self.side(1)))
            self.state = rules.replay(self.setup, rules.begin(self.setup))
        except RuleError as error:
            raise ValidationError(str(error)) from error
        return self.cleaned_data

    def side(self, index: SideIndex) -> Side:
        return self.sides[index].side(self.muster, self.values, self.defences(index))

    def defences(self, index: SideIndex) -> Modifier | None:
        return None

    def build(self, sides: Pair[Side], **more: Any) -> Setup:
        data, attrition = self.cleaned_data, self.rules_name == "attrition"
        table = self.campaign.encounters if self.campaign else house_rules.usual_encounters()
        scale = data.get("scale") or 1 if attrition else 1
        return Setup(data["system"], sides, house_rules.in_force(data, table), scale=scale, **more)

    def problems(self) -> list[str]:
        """Everything that stands in the way, for the preview."""
        first, second = map(fields.problems, self.sides)
        found = [f"First side: {p}" for p in first] + [f"Second side: {p}" for p in second]
        return found + fields.problems(self.values) or fields.problems(self)


class SetupForm(SidesForm):
    title = forms.CharField(max_length=MAX_NAME, required=False)
    place = forms.CharField(max_length=MAX_NAME, required=False)
    holding: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label="At a holding", required=False, empty_label="None"
    )
    defender = forms.ChoiceField(
        label="Held by", choices={"": "Its own domain"} | _WHICH, required=False
    )
    mode = forms.ChoiceField(label="This is", choices=MODES, required=False)
    all_or_nothing = forms.BooleanField(label="All or nothing: nobody retreats", required=False)
    party = forms.ChoiceField(
        label="The party is",
        choices={"": "With the player characters’ side, if any", "none": "Not on the field"}
        | {key: f"With {label.lower()}" for key, label in _WHICH.items()},
        required=False,
    )
    layout = forms.ChoiceField(
        label="Battlefield",
        choices={"": "No zones, or lay them out later"} | {n: n.capitalize() for n in LAYOUTS},
        required=False,
    )
    slug = forms.RegexField(_SLUG, widget=forms.HiddenInput)
    rematch_of = forms.RegexField(_SLUG, widget=forms.HiddenInput, required=False)

    def __init__(self, data: QueryDict, campaign: Campaign) -> None:
        super().__init__(data, campaign)
        self.owner = campaign
        self.holdings = fields.in_campaign(Holding, campaign)
        self.fields["holding"].queryset = self.holdings  # type: ignore[attr-defined]

    @cached_property
    def holder(self) -> int | None:
        """The side that defends the holding."""
        holding, named = self.cleaned_data["holding"], self.cleaned_data["defender"]
        if not holding or named:
            return int(named) if holding else None
        for test in (
            lambda a: a.domain_id == holding.domain_id,
            lambda a: a.holding_id == holding.pk,
        ):
            holders = [index for index in SIDES if any(map(test, self.sides[index].armies))]
            if len(holders) == 1:
                return holders[0]
        raise RuleError(f"Say which side holds {holding}.")

    @property
    def holding_name(self) -> str:
        """As a report may give it: a hidden domain's holding has none."""
        holding = self.cleaned_data["holding"]
        return holding.name if holding and not holding.domain.hidden else ""

    def defences(self, index: SideIndex) -> Modifier | None:
        if self.holder != index:
            return None
        holding = self.cleaned_data["holding"]
        name = self.holding_name or "Defences"
        if self.rules_name == "12d20":
            return Modifier(name, holding.defence)
        return Modifier(name, STRONGHOLD) if holding.stronghold else None

    def build(self, sides: Pair[Side], **more: Any) -> Setup:
        data = self.cleaned_data
        more["paper"] = data["mode"] == "paper"
        if self.rules_name == "attrition" and not more["paper"]:
            with_players = next((index for index in SIDES if sides[index].players), None)
            more["party"] = {"": with_players, "0": 0, "1": 1, "none": None}[data["party"]]
            more |= {
                "all_or_nothing": data["all_or_nothing"],
                "zones": LAYOUTS.get(data["layout"], ()),
            }
        return super().build(sides, **more)

    def begin(self) -> None:
        data, campaign = self.cleaned_data, self.owner
        with ledger.locked(campaign):
            battles, holding = Battle.objects.filter(campaign=campaign), data["holding"]
            twin = battles.filter(slug=data["slug"]).first()
            # A double click finds its own battle; Back and a changed form start another.
            if twin and twin.setup == storage.write(self.setup) and not twin.revision:
                self.battle = twin
                return
            self.battle = Battle(
                campaign=campaign,
                slug=new_slug() if twin else data["slug"],
                title=data["title"],
                place=data["place"] or self.holding_name,
                holding=holding,
                rehearsal=data["mode"] == "rehearsal",
            )
            if earlier := battles.filter(slug=data["rematch_of"]).first():
                secrets.hide_again(earlier, self.setup, self.muster)
            play.begin(self.battle, self.setup, self.muster)
            if not self.battle.rehearsal:
                self.values.remember(campaign)


def blank(campaign: Campaign) -> QueryDict:
    data = QueryDict(mutable=True)
    data.update({name: str(getattr(campaign, name)) for name in house_rules.NAMES})
    data.update({"system": "12d20", "slug": new_slug()})
    return data
