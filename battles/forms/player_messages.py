"""The one box that players write in. It offers, and takes, only names that they know."""

from collections.abc import Mapping
from typing import Any

from django import forms

from battles.secrecy.messages import Nameable
from battles.visible.messages import VisibleMessage
from campaign.display.words import MAX_NAME, folded
from campaign.forms.fields import QuickSelect
from campaign.messages.writing import MOST_STOPS, Draft
from campaign.models import Place
from campaign.models.messages import MAX_WORDS

STOPS = [f"stop{n}" for n in range(1, MOST_STOPS + 1)]


def _choice(label: str, choices: list[tuple[str, str]], unknown: str) -> forms.ChoiceField:
    errors = {"invalid_choice": unknown}
    return forms.ChoiceField(
        label=label, choices=choices, required=False, widget=QuickSelect, error_messages=errors
    )


def choices_of(names: Nameable) -> dict[str, list[tuple[str, str]]]:
    letters = [(name, f"A letter to {name}") for name in names.domains]
    return {
        "to": [("", "An order"), *letters],
        "army": [("", "No army in particular"), *((name, name) for name in names.armies)],
    }


def boxes_of(message: VisibleMessage) -> dict[str, str]:
    named = {"words": message.words, "to": message.to, "army": message.army}
    return named | dict(zip(STOPS, message.route, strict=False))


class MessageForm(forms.Form):
    words = forms.CharField(
        label="Your words", required=False, widget=forms.Textarea({"rows": 4, "cols": None})
    )

    def __init__(self, data: Mapping[str, Any] | None, names: Nameable, **options: Any) -> None:
        super().__init__(data, **options)
        self.names, choices = names, choices_of(names)
        self.fields["to"] = _choice("Write", choices["to"], "Choose a domain from the list.")
        self.fields["army"] = _choice("For", choices["army"], "Choose an army from the list.")
        for n, stop in enumerate(STOPS, 1):
            hints = {"placeholder": "Then to" if n > 1 else "To", "aria-label": f"Stop {n}"}
            box = forms.TextInput(hints | {"list": "known-places"})
            self.fields[stop] = forms.CharField(max_length=MAX_NAME, required=False, widget=box)

    @property
    def stops(self) -> list[forms.BoundField]:
        return [self[stop] for stop in STOPS]

    def clean_words(self) -> str:
        # A browser sends each line's end as two characters.
        words: str = self.cleaned_data["words"].replace("\r\n", "\n")
        if len(words) > MAX_WORDS:
            raise forms.ValidationError(
                f"That is {len(words):,} characters, and the most is {MAX_WORDS:,}."
            )
        return words

    def clean(self) -> None:
        typed = self.cleaned_data
        self.route = [at for stop in STOPS if typed.get(stop) and (at := self._place(stop))]
        if f"stop{MOST_STOPS + 1}" in self.data:
            self.add_error(None, f"A route has at most {MOST_STOPS} stops.")
        if self.errors:
            return
        if typed["to"] and (typed["army"] or self.route):
            self.add_error("to", "A letter has no army or route. Clear them, or write an order.")
        elif self.route and not typed["army"]:
            self.add_error("army", "Choose the army that is to take this route.")
        elif not typed["words"] and not self.route:
            self.add_error("words", "Write something first.")

    def _place(self, stop: str) -> Place | None:
        places, typed = self.names.places, self.cleaned_data[stop]
        alike = (place for name, place in places.items() if folded(name) == folded(typed))
        place = places.get(typed) or next(alike, None)
        if place is None:
            self.add_error(stop, "Choose a place from the list, or name it in your own words.")
        return place

    @property
    def draft(self) -> Draft:
        typed, names = self.cleaned_data, self.names
        army, reader = names.armies.get(typed["army"]), names.domains.get(typed["to"])
        return Draft(typed["words"], army, self.route, reader)
