"""Attrition's own rulings: laying out the battlefield, and meeting the enemy party."""

import re
from collections.abc import Mapping
from typing import Any, cast, get_args

from django import forms

from battles.systems.attrition.prompts import MEETINGS, NO_PARTY
from battles.systems.forms import RulingForm
from campaign.reading.items import list_items
from rules.attrition.events import AttritionState, EnemyPartyMet, FieldLaid
from rules.attrition.zones import LAYOUTS, MAX_ZONES, Zone, ZoneState
from rules.state import Event, State

_STATES = {state: state.capitalize() for state in get_args(ZoneState)}
_COLUMNS = ("name", "neighbours", "state", "event", "enemy_party", "revealed")


class ZonesForm(RulingForm):
    title = "The battlefield"
    template = "attrition/zones.html"
    layout = forms.ChoiceField(
        choices={n: n for n in LAYOUTS}, required=False, widget=forms.HiddenInput
    )

    def prepare(self) -> None:
        layout = self.data.get("layout") if self.is_bound else self.initial.get("layout")
        present = cast(AttritionState, self.state).zones
        self.caution = NO_PARTY if self.state.setup.party is None else ""
        zones = LAYOUTS.get(layout or "", present)
        self.rows = range(1, min(MAX_ZONES, max(8, len(zones) + 3)) + 1)
        # The rows of a fresh layout are new zones, which the party has yet to enter.
        self.keys = {row: f"z{self.battle.revision + 1}-{row}" for row in self.rows}
        if zones is present:
            self.keys |= {row: zone.key for row, zone in enumerate(zones, 1)}
        for row in self.rows:
            self.fields[f"name-{row}"] = forms.CharField(max_length=60, required=False)
            self.fields[f"neighbours-{row}"] = forms.CharField(max_length=500, required=False)
            self.fields[f"state-{row}"] = forms.ChoiceField(choices=_STATES, required=False)
            self.fields[f"event-{row}"] = forms.CharField(max_length=300, required=False)
            self.fields[f"enemy_party-{row}"] = forms.BooleanField(required=False)
            self.fields[f"revealed-{row}"] = forms.BooleanField(required=False)
            if row <= len(zones):
                self.fields[f"remove-{row}"] = forms.BooleanField(required=False)
        rows = {zone.key: str(row) for row, zone in enumerate(zones, 1)}
        for row, zone in enumerate(zones, 1):
            self.initial.update({f"{column}-{row}": getattr(zone, column) for column in _COLUMNS})
            self.initial[f"neighbours-{row}"] = ", ".join(rows[key] for key in zone.neighbours)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        removed = {row for row in self.rows if data.get(f"remove-{row}")}
        names = {row: data.get(f"name-{row}", "") for row in self.rows}
        named = {row: name for row, name in names.items() if name and row not in removed}
        for row in set(self.rows) - removed - named.keys():
            typed = [data.get(f"{column}-{row}") for column in _COLUMNS]
            if f"remove-{row}" in self.fields or any(
                each not in (None, "", False, "clear") for each in typed
            ):
                self.add_error(f"name-{row}", "Give this zone a name, or remove it.")
        known = {names[row].casefold(): row for row in (*removed, *named)}
        known |= {str(row): row for row in (*removed, *named)}
        self.links: dict[int, list[int]] = {}
        for row in named:
            text = re.sub(r"(?<=[0-9])[ ,](?=[0-9])", ";", data.get(f"neighbours-{row}", ""))
            wanted = list_items(text.casefold(), known.__contains__)
            if strangers := [word for word in wanted if word not in known]:
                self.add_error(
                    f"neighbours-{row}", f"No zone has the number or name “{strangers[0]}”."
                )
            else:
                self.links[row] = sorted({known[word] for word in wanted} & named.keys() - {row})
        return data

    def ruling(self, data: dict[str, Any]) -> Event:
        return FieldLaid(
            tuple(
                Zone(
                    self.keys[row],
                    data[f"name-{row}"],
                    tuple(self.keys[other] for other in neighbours),
                    data[f"state-{row}"] or "clear",
                    data[f"event-{row}"],
                    data[f"enemy_party-{row}"],
                    data[f"revealed-{row}"],
                )
                for row, neighbours in self.links.items()
            )
        )


class MeetingForm(RulingForm):
    title = "Meet the enemy party"
    result = forms.ChoiceField(label="How it went", choices=MEETINGS, widget=forms.RadioSelect)

    @classmethod
    def on_offer(cls, state: State) -> bool:
        return super().on_offer(state) and state.setup.party is not None

    def ruling(self, data: dict[str, Any]) -> Event:
        return EnemyPartyMet(data["result"])


RULINGS: Mapping[str, type[RulingForm]] = {"zones": ZonesForm, "meeting": MeetingForm}
