"""The roster import: what was read, the preview, and the referee's choices in it."""

from hashlib import sha256
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from campaign.amounts import AmountInput
from campaign.display.words import MAX_NAME, number
from campaign.forms import fields
from campaign.models import Army, Campaign, UnitType
from campaign.reading import MAX_FILE_BYTES, Line, UnreadableFile, file_text, read_roster
from campaign.roster.importing import (
    UNALIGNED,
    ArmyFinder,
    Arrival,
    Match,
    TypeKey,
    match_types,
    type_key,
)
from campaign.roster.unit_types import ORDINARY_SOLDIER, KnownTypes

MOST_NEW = 200  # of types, and of armies: more means that a column was misread


class ImportForm(forms.Form):
    text = forms.CharField(
        label="Paste a list, or cells from a sheet",
        strip=False,
        required=False,
        widget=fields.text_box(8, placeholder="34 medium infantry\n12 archers", wrap="off"),
    )
    file = forms.FileField(label="Or choose a file", required=False, help_text="CSV, TSV or xlsx.")
    army = fields.ArmyChoice(None, label="Add to", required=False, empty_label="A new army")
    new_army = forms.CharField(label="New army’s name", max_length=MAX_NAME, required=False)
    new_domain = forms.CharField(label="Its domain", max_length=MAX_NAME, required=False)

    def __init__(
        self, data: QueryDict | None, files: MultiValueDict, campaign: Campaign, **options: Any
    ) -> None:
        self.campaign, self.unreadable = campaign, ""
        answers = self._with_file(data, files) if data is not None else QueryDict(mutable=True)
        super().__init__(None if data is None else answers, **options)
        self.fields["army"].offer(campaign)  # type: ignore[attr-defined]
        self.fields["file"].widget.attrs["accept"] = ".csv,.tsv,.txt,.md,.xlsx"

        self.answers = {name[4:]: str(answers[name]) for name in answers if name.startswith("ask-")}
        self.reading = read_roster(answers.get("text", ""), self.answers)
        self.known, self.finder = KnownTypes.of(campaign), ArmyFinder(campaign)
        self.matches = match_types(self.reading.lines, self.known)
        # Only what the referee has seen previewed can be confirmed.
        self.digest = sha256(repr((self.reading.lines, list(self.matches))).encode()).hexdigest()
        self.previewed = answers.get("previewed") == self.digest
        self.unsettled = {key: match for key, match in self.matches.items() if not match.settled}
        if len(self.unsettled) <= MOST_NEW:
            for index, match in enumerate(self.unsettled.values()):
                self._ask_about(index, match, answers)

    def _with_file(self, data: QueryDict, files: MultiValueDict) -> QueryDict:
        answers = data.copy()
        if upload := files.get("file"):
            for name in [name for name in answers if name.startswith("ask-")]:
                del answers[name]
            try:
                answers["text"] = file_text(upload.name, upload.read(MAX_FILE_BYTES + 1))
            except UnreadableFile as error:
                self.unreadable = str(error)
        return answers

    def _ask_about(self, index: int, match: Match, answers: QueryDict) -> None:
        line, like = match.line, match.type
        choices = [("", "A new type"), *((kind.pk, kind.name) for kind in self.known.all)]
        self.fields[f"type-{index}"] = forms.TypedChoiceField(
            label="Counts as", choices=choices, coerce=int, required=False
        )
        if not self.previewed:
            answers[f"type-{index}"] = ""
        for name, label in (("value", "Combat value"), ("worth", "Attrition worth")):
            usual = getattr(like, name) if like else ORDINARY_SOLDIER[name]
            given = usual if getattr(line, name) is None else getattr(line, name)
            self.fields[f"{name}-{index}"] = AmountInput(label=label, initial=given)
            if not self.previewed:
                answers[f"{name}-{index}"] = number(given)

    def clean(self) -> dict[str, Any]:
        data, lines = self.cleaned_data, self.reading.lines
        if self.unreadable:
            raise ValidationError({"file": self.unreadable})
        if self.reading.problems:
            raise ValidationError(list(self.reading.problems))
        if not lines:
            raise ValidationError({"text": "Paste some units, or choose a file."})
        places = {self.place(line) for line in lines}
        if max(len(self.unsettled), sum(not self.finder.find(*p) for p in places)) > MOST_NEW:
            raise ValidationError(
                f"That would make over {MOST_NEW} new unit types or armies. "
                "Check the column headings, or import it in parts."
            )
        for army, domain in places:
            if len(self.finder.find(army, domain)) > 1:
                raise ValidationError(f"Two domains have an army called {army}. Name the domain.")
        return data

    def place(self, line: Line) -> tuple[str, str]:
        """The army and domain that a line joins: its own if it names them, else those chosen."""
        data = self.cleaned_data
        chosen: Army | None = data.get("army")
        if chosen and not (line.army or line.domain):
            return chosen.name, chosen.domain.name
        domain = line.domain or data.get("new_domain", "")
        army = line.army or data.get("new_army") or (f"Army of {domain}" if domain else "New army")
        return army[:MAX_NAME], domain

    def armies(self) -> list[tuple[str, str, bool, list[tuple[Line, Match]]]]:
        """For the preview: each army, its domain, whether it is new, and its lines."""
        grouped: dict[tuple[str, str], list[tuple[Line, Match]]] = {}
        for line in self.reading.lines:
            match = self.matches[type_key(line, self.known)]
            grouped.setdefault(self.place(line), []).append((line, match))
        return [
            (army, found[0].domain.name if found else domain or UNALIGNED, not found, lines)
            for (army, domain), lines in grouped.items()
            for found in [self.finder.find(army, domain)]
        ]

    def arrivals(self) -> list[Arrival]:
        types: dict[TypeKey, Any] = {key: match.type for key, match in self.matches.items()}
        for index, (written, match) in enumerate(self.unsettled.items()):
            types[written] = self._type_for(index, match)
        return [
            Arrival(line, types[type_key(line, self.known)], *self.place(line))
            for line in self.reading.lines
        ]

    def _type_for(self, index: int, match: Match) -> UnitType:
        data = self.cleaned_data
        if chosen := data[f"type-{index}"]:
            return next(kind for kind in self.known.all if kind.pk == chosen)
        value, worth = data[f"value-{index}"], data[f"worth-{index}"]
        return UnitType(campaign=self.campaign, name=match.line.type, value=value, worth=worth)
