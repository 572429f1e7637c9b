"""Where an army goes, and by what way."""

import re
from typing import Any

from django import forms
from django.http import QueryDict

from campaign.display.words import MAX_NAME, folded, natural
from campaign.forms import fields
from campaign.models import Army, Place
from campaign.places.finding import PlaceFinder
from campaign.places.marches import MAX_MARCH
from campaign.places.positions import whereabouts
from campaign.places.roads import Roads

MOST_LEGS = 12
_SPARE = 2  # rows for more stops
LEGS = [("to", "days"), *((f"to{n}", f"days{n}") for n in range(2, MOST_LEGS + 1))]
_SEVERAL = re.compile(r"\s*\d{1,4}(?:(?:\s*[+;]\s*|,\s+|\s+)\d{1,2})+\s*")


class MarchForm(forms.Form):
    reason = fields.reason()

    def __init__(
        self, data: QueryDict | None, army: Army, has_goal: bool, asked: QueryDict
    ) -> None:
        """`asked` has the boxes as the map has filled them in so far."""
        typed = asked if data is None else data
        used = max((n for n, (to, _) in enumerate(LEGS, 1) if typed.get(to, "").strip()), default=1)
        self.legs = LEGS[: used + _SPARE]
        self.used = used
        super().__init__(data and _days_apart(data, used))
        self.has_goal, self.army, self.finder = has_goal, army, PlaceFinder(army.campaign)
        self.known = Roads(army)
        self.first = self.known.leading_from(army.position, army.campaign.today)
        own = army.position[:2] if army.destination_id else ()  # other buttons do those
        roads = ((days, self.finder.names[pk]) for pk, days in self.first.items() if pk not in own)
        self.roads = sorted(roads, key=lambda road: (road[0], natural(road[1])))
        last = None
        for to, days in self.legs:
            self._add_leg(to, days)
            self.initial[to] = asked.get(to, "")[:MAX_NAME]
            place = self.finder.id_of(self.initial[to])
            self.initial[days] = asked.get(days, "")[:20] or self._days(to, last, place)
            last = place

    def _add_leg(self, to: str, days: str) -> None:
        if to == "to":
            said = "One for each leg, as in 3 4 2." if self.used > 1 else "0 puts it there at once."
            self.fields[to] = fields.PlaceField(
                self.finder, help_text="A new name makes a new place."
            )
        else:
            said = ""
            self.fields[to] = fields.PlaceField(self.finder, label="Then to", required=False)
            self.fields[to].widget = forms.TextInput({"list": "names-to", "autocomplete": "off"})
        self.fields[days] = fields.WholeNumber(
            0, MAX_MARCH, label="In days", required=False, help_text=said
        )

    def _days(self, box: str, last: int | None, place: int | None) -> int | None:
        return self.first.get(place or 0) if box == "to" else self.known.between(last, place)

    @property
    def position(self) -> str:
        """Where the army was when the form was drawn."""
        return repr(tuple(self.army.position))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.has_goal:  # to halt or turn back, it does not matter what these hold
            for name in (name for leg in self.legs for name in leg):
                self.errors.pop(name, None)
                data.pop(name, None)
        if self.data.get("position", self.position) != self.position:
            now = whereabouts(self.army, self.army.campaign.day) or "nowhere"
            raise forms.ValidationError(
                f"{self.army} has moved or had other orders since you opened this, so yours was "
                f"not given. Where it is now: {now}. Send yours again if it still holds."
            )
        data["legs"] = []
        last: Place | None = None
        legs = [(to, days) for to, days in self.legs if data.get(to) and days in data]
        for to, box in legs:
            place, days = data[to], data[box]
            if days is None:
                placed = last or self.army.place_id or self.army.destination_id
                days = self._days(to, last.pk if last else None, place.pk) if placed else 0
            if last and folded(last.name) == folded(place.name):
                self.add_error(to, f"It is at {place} by then. Name the next place.")
            elif days is None or (legs[1:] and not days):
                self.add_error(box, f"Say how many days it takes to reach {place}.")
            data["legs"].append((last := place, days))
        return data


def _days_apart(data: QueryDict, legs: int) -> QueryDict:
    """The days of all the legs can be typed in one of their boxes."""
    for first, (_, box) in enumerate(LEGS[:legs]):
        if _SEVERAL.fullmatch(data.get(box, "")[:100]):
            each = re.findall(r"\d+", str(data[box]))
            if len(each) == legs - first:
                data = data.copy()
                for (_, own), days in zip(LEGS[first:], each, strict=False):
                    data[own] = days
                break
    return data
