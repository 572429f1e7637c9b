"""The set-up page. It is always bound, so that a blank one and a rematch are the same thing."""

from functools import cached_property
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from battles.forms.available import Available
from battles.forms.rule_choice import RuleChoiceForm
from battles.forms.side import SideForm
from battles.forms.unknown import UnknownTypesForm
from battles.setup.freezing import freeze
from battles.setup.keys import Keys
from battles.setup.plan import BattlePlan
from battles.systems.forms import AssumptionsForm, OptionsForm
from campaign.display.words import MAX_NAME
from campaign.forms import fields
from campaign.models import Campaign
from campaign.places.finding import PlaceFinder
from campaign.places.sides import Sides, sides_at
from rules import battle as rules
from rules.house import HouseRules
from rules.state import State
from rules.values import RuleError

MODES = {"battle": "A battle", "rehearsal": "A rehearsal", "paper": "Already fought on paper"}
_SLUG = r"\A[0-9a-f]{10}\Z"


class SidesForm(forms.Form):
    """Two sides and the rules that they fight under: all that the odds page needs."""

    side_form = SideForm

    def __init__(
        self, data: QueryDict, campaign: Campaign | None = None, available: Available | None = None
    ) -> None:
        super().__init__(data)
        self.house = campaign.house_rules() if campaign else HouseRules()
        self.rules = RuleChoiceForm(data, campaign)
        self.chosen = self.rules.chosen
        self.options = self.chosen.OPTIONS(data)
        available = available or Available(
            campaign, data.getlist("a-armies") + data.getlist("b-armies")
        )
        self.sides = [self.side_form(data, prefix, self.rules, available) for prefix in "ab"]
        unknown = (each for side in self.sides for each in side.unknown())
        self.values = UnknownTypesForm(data, self.rules.yardstick, available, unknown)
        self.keys = Keys()
        self.state: State | None = None

    @cached_property
    def by_system(self) -> list[OptionsForm]:
        return [
            self.options if each is self.chosen else fields.unchecked(each.OPTIONS(self.data))
            for each in self.rules.offered.values()
        ]

    def assumptions(self) -> AssumptionsForm | None:
        """What the odds must be told, once that has any bearing."""
        assumed = self.chosen.ASSUMPTIONS(self.data)
        players = any(side.has_players() for side in self.sides)
        return assumed if assumed.fields and (players or assumed.errors) else None

    def parts(self) -> list[forms.Form]:
        return [
            self.rules,
            self.options,
            *self.sides,
            *(side.circumstances for side in self.sides),
            self.values,
        ]

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        if not all(form.is_valid() for form in self.parts()):
            raise ValidationError("Something below needs changing.", "below")
        try:
            setup = freeze(self.plan(), self.keys)
            self.state = rules.replay(setup, rules.begin(setup))
        except RuleError as error:
            raise ValidationError(str(error)) from error
        return self.cleaned_data

    def plan(self) -> BattlePlan:
        first, second = (side.plan(self.values) for side in self.sides)
        options = self.rules.named(self.options.options(self.house))
        return BattlePlan(self.rules.name, (first, second), options)

    def problems(self) -> list[str]:
        """Everything that stands in the way, for the preview."""
        first, second = (fields.problems(side, side.circumstances) for side in self.sides)
        found = [f"First side: {p}" for p in first] + [f"Second side: {p}" for p in second]
        return found + fields.problems(self.rules, self.values, self.options) or fields.problems(
            self
        )


class SetupForm(SidesForm):
    title = forms.CharField(max_length=MAX_NAME, required=False)
    defender = forms.TypedChoiceField(
        label="Defended by",
        choices={"": "Whoever holds it", "0": "The first side", "1": "The second side"},
        coerce=int,
        empty_value=None,
        required=False,
    )
    mode = forms.ChoiceField(label="This is", choices=MODES, required=False)
    rematch_of = forms.RegexField(_SLUG, widget=forms.HiddenInput, required=False)
    earlier = forms.CharField(widget=forms.HiddenInput, required=False)  # that battle's system

    def __init__(
        self, data: QueryDict, campaign: Campaign, available: Available | None = None
    ) -> None:
        finder = PlaceFinder(campaign)
        self.place = finder.id_of(data.get("place", ""))
        # Only as a place is chosen, and only into empty sides, so that no choice is overruled.
        chosen = str(self.place) != data.get("place-shape")
        empty = not any(data.get(f"{side}-{box}") for side in "ab" for box in ("armies", "troops"))
        self.gathered = bool(self.place and chosen and empty)
        self.there = sides_at(campaign, self.place) if self.place else Sides([], [], [])
        if self.gathered:
            data, available = data.copy(), None
            for side, armies in zip("ab", self.there[:2], strict=True):
                data.setlist(f"{side}-armies", [str(army.pk) for army in armies])
        super().__init__(data, campaign, available)
        self.campaign = campaign
        self.fields["place"] = fields.PlaceField(finder, required=False)

    def has_defences(self) -> bool:
        """Whether its place gives anything to those who hold it. Validate the form first."""
        site = self.cleaned_data.get("place")
        return bool(site and self.chosen.defences(site.name, site.defence, site.stronghold))

    def bystanders(self) -> list[str]:
        """The armies at its place that are the allies of neither side or of both, and on none."""
        ticked = {
            pk for side in "ab" for pk in cast(QueryDict, self.data).getlist(f"{side}-armies")
        }
        return [army.name for army in self.there.undecided if str(army.pk) not in ticked]

    def plan(self) -> BattlePlan:
        data = self.cleaned_data
        return (
            super()
            .plan()
            ._replace(
                title=data["title"],
                site=data["place"],
                defender=data["defender"],
                holders=self.there.holders(),
                outside=frozenset(self.there.outside()),
                rehearsal=data["mode"] == "rehearsal",
                paper=data["mode"] == "paper",
                rematch_of=data["rematch_of"],
                learnt=self.values.learnt(),
                settings=self.rules.settings(),
            )
        )
