"""Correcting names: those of one battle, and those that the roster has changed."""

from collections import defaultdict
from typing import Any

import msgspec
from django import forms

from battles.play.names import Named, names_in
from battles.replay.record import Record, as_stored
from battles.values.knowledge import labels_of
from campaign.display.words import MAX_NAME, troops
from campaign.forms.merging import MergingForm
from campaign.roster.renames import Rename

_LABELS = {"side": "Name of the side", "short": "Short name"}
_HELP = {
    "side": "Players can read this. Leave it empty to name the side after the armies they can see.",
    "short": "Players can read this. Leave it empty for the side’s name, or its first army’s.",
}
_MAY_BE_EMPTY = ("side", "short", "unit")
_SHARED = {"type": "Types", "domain": "Domains and place", "place": "Domains and place"}


class NamesForm(MergingForm, forms.Form):
    def __init__(self, data: Any, record: Record) -> None:
        super().__init__(data)
        battle, sides = record.battle, labels_of(record.state).names
        self.now = names_in(record)
        self.first = names_in(as_stored(battle)) if battle.names else self.now
        units = {u.key: troops(u.heads, u.type) for side in record.state.sides for u in side.units}
        groups: dict[int | str, list[str]] = defaultdict(list, {0: [], 1: []})
        types = set()
        for key, named in self.now.items():
            if named.kind == "type":
                if named.name in types:
                    continue
                types.add(named.name)
            self._add(key, named, f"Name of {units[key]}" if key in units else "")
            groups[_SHARED[named.kind] if named.side is None else named.side].append(key)
        self.groups = [(sides[g] if isinstance(g, int) else g, keys) for g, keys in groups.items()]

    def _add(self, key: str, named: Named, label: str) -> None:
        first = self.first[key].name
        was = f"It was “{first}”." if first and first != named.name else ""
        self.fields[key] = forms.CharField(
            label=label or _LABELS.get(named.kind, named.kind.capitalize()),
            initial=named.name,
            max_length=MAX_NAME,
            required=False,
            help_text=f"{_HELP.get(named.kind, '')} {was}".strip(),
        )

    def changes(self) -> dict[str, str]:
        """What must have a name gets its first one back when its box is emptied."""
        return {
            key: " ".join(self.cleaned_data[key].split())
            or ("" if self.now[key].kind in _MAY_BE_EMPTY else self.first[key].name)
            for key in self.changed_data
        }


class CarryBackForm(forms.Form):
    renames = forms.CharField()
    roster = forms.BooleanField(required=False)  # it is to have the new names first

    def clean_renames(self) -> list[Rename]:
        try:
            renames = msgspec.json.decode(self.cleaned_data["renames"], type=list[Rename])
        except msgspec.DecodeError as error:
            raise forms.ValidationError("These are not renames.") from error
        if not all(each.now.strip() or each.kind == "unit" for each in renames):
            raise forms.ValidationError("A name is missing.")
        return renames
