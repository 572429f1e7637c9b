"""Where a typed side's survivors go, and what the campaign must learn of their types."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, cast

from django import forms
from django.db.models import Field
from django.http import QueryDict

from battles.forms.unknown import tag
from battles.replay.record import Record
from battles.setup.yardstick import Yardstick
from battles.systems.options import Measure
from campaign.amounts import AmountInput
from campaign.display.words import MAX_NAME, unused_name
from campaign.forms import fields
from campaign.models import UnitType
from campaign.roster.finding import ArmyFinder
from campaign.roster.unit_types import ORDINARY_SOLDIER


class SurvivorsForm(forms.Form):
    name = forms.CharField(label="A new army, called", max_length=MAX_NAME, required=False)
    domain = forms.CharField(label="Its domain", max_length=MAX_NAME, required=False)
    army = fields.ArmyChoice(
        None, label="Or add them to", required=False, empty_label="No other army"
    )

    def __init__(
        self, data: QueryDict | None, record: Record, name: str, unknown: Sequence[str]
    ) -> None:
        campaign = record.battle.campaign
        self.finder = ArmyFinder(campaign)
        super().__init__(data, initial={"name": unused_name(name[:MAX_NAME], self.finder.armies)})
        self.fields["army"].offer(campaign)  # type: ignore[attr-defined]
        self.unknown = unknown
        self.measures = Yardstick(record.system.MEASURE).others(campaign)
        for kind in unknown:
            for measure in self.measures:
                column = cast(Field, UnitType._meta.get_field(measure))
                ordinary = ORDINARY_SOLDIER[measure]
                self.fields[f"{measure}-{tag(kind)}"] = AmountInput(
                    label=f"{kind}: {column.verbose_name}",
                    help_text=f"{column.help_text} An ordinary soldier’s is {ordinary}.",
                    error_messages={"required": "This type is new to the campaign, so give one."},
                )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("army") or self.errors:
            return data
        if not data["name"]:
            self.add_error("name", "Name the new army, or choose one that you have.")
        elif self.finder.find(data["name"], data["domain"]):
            self.add_error("name", "Another army has that name. To join it, choose it below.")
        return data

    def figures(self) -> dict[str, dict[Measure, Fraction]]:
        return {
            kind: {
                measure: self.cleaned_data[f"{measure}-{tag(kind)}"] for measure in self.measures
            }
            for kind in self.unknown
        }
