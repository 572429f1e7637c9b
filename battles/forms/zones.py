"""Laying out the battlefield: a row for each zone."""

import re
from typing import Any, get_args

from django import forms

from battles.forms.rulings import RulingForm
from rules.attrition.events import FieldLaid, Grind
from rules.state import Event
from rules.zones import LAYOUTS, MAX_ZONES, Zone, ZoneState

_STATES = {state: state.capitalize() for state in get_args(ZoneState)}
_COLUMNS = ("name", "neighbours", "state", "event", "enemy_party", "revealed")


class ZonesForm(RulingForm):
    title = "The battlefield"
    template = "battles/zones.html"
    layout = forms.ChoiceField(
        choices={n: n for n in LAYOUTS}, required=False, widget=forms.HiddenInput
    )

    def prepare(self) -> None:
        layout = self.data.get("layout") if self.is_bound else self.initial.get("layout")
        present = self.state.zones if isinstance(self.state, Grind) else ()
        zones = LAYOUTS.get(layout or "", present)
        self.rows = range(1, min(MAX_ZONES, max(8, len(zones) + 3)) + 1)
        # The rows of a fresh layout are new zones, which the party has yet to enter.
        self.keys = {row: f"z{self.record.battle.revision + 1}-{row}" for row in self.rows}
        if zones is present:
            self.keys |= {row: zone.key for row, zone in enumerate(zones, 1)}
        for row in self.rows:
            self.fields[f"name-{row}"] = forms.CharField(max_length=60, required=False)
            self.fields[f"neighbours-{row}"] = forms.CharField(max_length=500, required=False)
            self.fields[f"state-{row}"] = forms.ChoiceField(choices=_STATES, required=False)
            self.fields[f"event-{row}"] = forms.CharField(max_length=300, required=False)
            self.fields[f"enemy_party-{row}"] = forms.BooleanField(required=False)
            self.fields[f"revealed-{row}"] = forms.BooleanField(required=False)
        rows = {zone.key: str(row) for row, zone in enumerate(zones, 1)}
        for row, zone in enumerate(zones, 1):
            self.initial.update({f"{column}-{row}": getattr(zone, column) for column in _COLUMNS})
            self.initial[f"neighbours-{row}"] = ", ".join(rows[key] for key in zone.neighbours)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        named = {row: name for row in self.rows if (name := data.get(f"name-{row}"))}
        known = {name.casefold(): row for row, name in named.items()}
        known |= {str(row): row for row in self.rows}
        self.links: dict[int, list[int]] = {}
        for row in named:
            words = re.split(r"[,;]|(?<=[0-9]) (?=[0-9])", data.get(f"neighbours-{row}", ""))
            wanted = [word.strip().casefold() for word in words if word.strip()]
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
