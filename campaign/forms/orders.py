"""An order as a march, and an order that the referee notes."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaign.display.words import within
from campaign.forms import fields
from campaign.forms.dealing import WordsField
from campaign.forms.marches import LEGS, MarchForm
from campaign.groups import grouped
from campaign.messages.desk import Item
from campaign.models import Army, Campaign, Domain, Place
from campaign.places.finding import PlaceFinder

_STOPS = [to for to, _ in LEGS]
_SPARE = 3  # boxes for more stops


def _archived(place: Place) -> str:
    return f"{place} has been archived. Restore it, or name another place."


class CarryingOutForm(MarchForm):
    def __init__(self, data: QueryDict | None, army: Army, has_goal: bool, item: Item) -> None:
        route = [place.pk for place in item.route]
        if route[1:] and route[0] == army.position.stands_at(item.today):
            del route[0]  # the route was drawn from where it stands
        asked = QueryDict(mutable=True)
        if route:
            names = PlaceFinder(army.campaign).names
            asked.update({box: names[pk] for box, pk in zip(_STOPS, route, strict=False)})
        super().__init__(data, army, has_goal, asked)
        # Typing starts at the first thing that is not known.
        boxes = (box for leg in self.legs[: self.used] for box in leg)
        if data is None and (empty := next((n for n in boxes if not self.initial[n]), None)):
            self.fields[empty].widget.attrs["autofocus"] = True

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        for box in _STOPS:
            if (place := data.get(box)) and place.archived:
                self.add_error(box, _archived(place))
        return data


class NoteForm(forms.Form):
    def __init__(
        self, data: QueryDict | None, campaign: Campaign, asked: QueryDict, item: Item | None = None
    ) -> None:
        super().__init__(data, initial={box: asked.get(box, "") for box in ("whom", "day")})
        self.campaign, finder = campaign, PlaceFinder(campaign)
        if item:
            order = item.message
            whom = f"army-{order.army_id}" if order.army_id else f"domain-{order.sender_id}"
            self.initial = {"whom": whom, "day": order.arrives, "words": order.words}
            self.initial |= {box: at.pk for box, at in zip(_STOPS, item.route, strict=False)}
        self.fields["whom"] = forms.ChoiceField(label="For", choices=self._choices())
        typed = self.initial if data is None else data
        used = max((n for n, box in enumerate(_STOPS, 1) if typed.get(box)), default=1)
        self.stops, self.used = _STOPS[: used + _SPARE], used
        for box in self.stops:
            label = "March to" if box == "to" else "Then to"
            self.fields[box] = fields.PlaceField(finder, label=label, required=False)
            if box != "to":
                self.fields[box].widget = forms.TextInput({"list": "names-to"})
        self.fields["to"].widget.attrs["autofocus"] = data is None and "whom" in asked
        self.fields["day"] = fields.DayField(campaign, ahead=True, label="On", required=False)
        self.fields["words"] = WordsField(
            2, required=False, help_text="Players never see this order."
        )

    def _choices(self) -> list[tuple[str, Any]]:
        rows = fields.in_campaign(Army, self.campaign).values_list("domain", "pk", "name")
        armies = grouped(rows, lambda row: row[0])
        self.armies: list[str] = []
        choices: list[tuple[str, Any]] = [("", "Choose…")]
        for domain, name in fields.in_campaign(Domain, self.campaign).values_list("pk", "name"):
            own = [(f"army-{pk}", army) for _, pk, army in armies.get(domain, ())]
            self.armies += [key for key, _ in own]
            choices.append((name, [*own, (f"domain-{domain}", f"{name} as a whole")]))
        return choices

    @property
    def next_army(self) -> str:
        """After the one that was chosen, for noting many in a row."""
        whom = self.cleaned_data["whom"]
        later = self.armies[self.armies.index(whom) + 1 :] if whom in self.armies else []
        return str(later[0] if later else whom)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        kind, _, pk = data.get("whom", "").partition("-")
        data["army"] = Army.objects.get(pk=pk) if kind == "army" else None
        if kind:
            data["domain"] = data["army"].domain if data["army"] else Domain.objects.get(pk=pk)
        data["route"] = route = list[Place]()
        for box in self.stops:
            if not (place := data.get(box)):
                continue
            if place.pk is None:
                self.add_error(
                    box, f"No place is called {place}. Add it first, or say it in words."
                )
            elif place.archived:
                self.add_error(box, _archived(place))
            elif route[-1:] == [place]:
                self.add_error(box, f"It is at {within(place.name)} by then. Name the next place.")
            route.append(place)
        if not (route or data.get("words") or self.errors):
            self.add_error("words", "Say where it marches, or what it is to do.")
        return data
