"""Where an army goes."""

import json
from typing import Any

from django import forms
from django.http import QueryDict

from campaign.display.words import natural
from campaign.forms import fields
from campaign.models import Army
from campaign.places.finding import PlaceFinder
from campaign.places.marches import MAX_MARCH, known_days
from campaign.places.positions import whereabouts


class MarchForm(forms.Form):
    days = fields.WholeNumber(
        0, MAX_MARCH, label="In days", required=False, help_text="0 puts it there at once."
    )
    reason = fields.reason()

    def __init__(self, data: QueryDict | None, army: Army, has_goal: bool, **options: Any) -> None:
        super().__init__(data, **options)
        self.has_goal = has_goal
        self.army, finder = army, PlaceFinder(army.campaign)
        # An army that has not left yet still has the whole road before it.
        unmoved = not army.position.progress(army.campaign.day or 0)
        self.known = known_days(army.place_id) if unmoved else {}
        roads = ((days, finder.names[pk]) for pk, days in self.known.items())
        self.roads = sorted(roads, key=lambda road: (road[0], natural(road[1])))
        self.fields["to"] = fields.PlaceField(finder, help_text="A new name makes a new place.")
        self.order_fields(["to"])
        self.initial["days"] = self.known.get(finder.id_of(self.initial.get("to") or "") or 0)

    @property
    def position(self) -> str:
        """Where the army was when the form was drawn."""
        return json.dumps(self.army.position)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.has_goal:  # to halt or turn back, it does not matter what these hold
            for name in ("to", "days"):
                self.errors.pop(name, None)
                data.pop(name, None)
        if self.data.get("position", self.position) != self.position:
            now = whereabouts(self.army, self.army.campaign.day) or "nowhere"
            raise forms.ValidationError(
                f"{self.army} has moved or had other orders since you opened this, so yours was "
                f"not given. Where it is now: {now}. Send yours again if it still holds."
            )
        if data.get("to") and data.get("days", 0) is None:
            placed = self.army.place_id or self.army.destination_id
            data["days"] = self.known.get(data["to"].pk) if placed else 0
            if data["days"] is None:
                self.add_error("days", f"Say how many days it takes to reach {data['to']}.")
        return data
