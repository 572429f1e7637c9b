"""Adding a column of the campaign's own, and setting it."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campaign.amounts import MAX_MONEY, AmountInput
from campaign.columns import TOO_MANY, Columns, can_fall_by
from campaign.display.words import folded, listed
from campaign.fields.own import MAX_COLUMNS
from campaign.forms.parts import PartForm
from campaign.models import Column
from campaign.models.columns import OWNERS
from campaign.reading.headings import DOWNLOADED
from campaign.reading.places import PLACE_HEADINGS
from campaign.rule_sets import uses

_CELLS = {
    "type": "Each unit type has a cell, and a unit can have its own in place of that.",
    "unit": "Each unit has a cell, in its army’s grid.",
    "army": "Each army has a cell, on the home page and in its Edit panel.",
    "domain": "Each domain has a cell, in its Edit panel.",
    "place": "Each place has a cell, in its Edit panel.",
}
_THEIRS = {"type": "their own units", "domain": "their own domain"}


class ColumnForm(PartForm):
    """What a new one belongs to is chosen by the button that opens it."""

    noun = "column"
    falls = AmountInput(0, MAX_MONEY, label="Falls each day by", required=False)
    falls_by = forms.ChoiceField(label="And by the column", required=False)

    class Meta:
        model = Column
        fields = ["name", "numeric", "total", "falls", "falls_by", "players"]
        labels = {"numeric": "It holds numbers, not words", "total": "Totalled"}
        help_texts = {"players": "Other players never do."}

    def prepare(self) -> None:
        column = self.instance
        if self.adding and self.initial.get("part") in OWNERS:
            column.part = self.initial["part"]
        self.others = [c for c in Columns(self.campaign.pk).by_key.values() if c != column]
        self.users = [each.name for each in self.others if each.falls_by == column.key]
        self.was_shown = column.players and not column.archived
        self.fields["name"].help_text = _CELLS[column.part]
        if column.part not in ("type", "unit"):
            del self.fields["total"]
        if column.part in ("army", "place"):
            self._offer_sources()
        else:
            del self.fields["falls"], self.fields["falls_by"]

    def _offer_sources(self) -> None:
        column, box = self.instance, self.fields["falls_by"]
        self.fields["falls"].help_text = "For supplies or stores. Running out falls due."
        sources = {c.key: c.name for c in self.others if can_fall_by(column, c)}
        if column.falls_by and column.falls_by not in sources:  # it may come back
            chosen = Column.objects.filter(campaign=self.campaign, key=column.falls_by).first()
            archived = chosen is None or chosen.archived
            sources[column.falls_by] = f"{chosen or 'A column'}{' (archived)' * archived}"
        box.choices = [("", "None"), *sources.items()]  # type: ignore[attr-defined]
        whose = "its units" if column.part == "army" else "its holder’s units that stand there"
        box.help_text = f"A totalled column of {whose}, or another number of the {column.part}."

    def _built_in(self) -> set[str]:
        """The headings of the sheets that it would be in. Those that are put away are free."""
        headings = (
            PLACE_HEADINGS if self.instance.part == "place" else DOWNLOADED | {"Fit": "count"}
        )
        return {folded(heading) for heading, name in headings.items() if uses(self.campaign, name)}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name != self.instance.name:
            if folded(name) in self._built_in():
                raise ValidationError(
                    f"Sheets have a heading “{name}” already. Choose another, such as “Own {name}”."
                )
            if folded(name) in {folded(each.name) for each in self.others}:
                raise ValidationError("Another column has that name.")
        return name

    def clean(self) -> dict[str, Any]:
        data, column = super().clean(), self.instance
        if self.adding and len(self.others) >= MAX_COLUMNS:
            raise ValidationError(TOO_MANY)
        for name in ("total", "falls", "falls_by"):
            if data.get(name) and not data["numeric"]:
                self.add_error(name, "That needs a column of numbers. Tick its box, or clear this.")
        if box := self._no_longer_counts(data):
            if self.users:
                self.add_error(box, f"{self._used_by()} Change that first.")
            elif self.campaign.strength == column.key:
                self.confirm(box, self._strength(), "Change it all the same")
        return data

    def _no_longer_counts(self, data: dict[str, Any]) -> str:
        """The box whose change would leave nothing to fall by, or to be a side's strength."""
        lost = {"numeric": not data["numeric"], "total": data.get("total") == ""}
        lost |= {name: bool(data.get(name)) for name in ("falls", "falls_by")}
        return next((name for name in self.changed_data if lost.get(name)), "")

    def _used_by(self) -> str:
        return f"{listed(self.users)} {'fall' if self.users[1:] else 'falls'} by it each day."

    def _strength(self) -> str:
        return "It is the campaign’s strength. Without it, new battles count heads."

    def archiving_warning(self) -> str:
        said = [f"{self._used_by()} That stops while it is archived."] if self.users else []
        return " ".join(said + [self._strength()] * (self.campaign.strength == self.instance.key))

    def outcome(self) -> str:
        column = self.instance
        if self.was_shown or column.archived or not column.players:
            return ""
        whose = _THEIRS.get(column.part, f"their own {OWNERS[column.part].lower()}")
        return f"Players now see {column} in their war room, for {whose}."
