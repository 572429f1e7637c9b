"""The import of places: what was read, the preview, and the referee's choices in it."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from campaign.forms.pasting import PastedForm
from campaign.models import Campaign
from campaign.reading.limits import MAX_PROBLEMS
from campaign.reading.places import read_places
from campaign.reading.results import Tally
from campaign.roster.sheets.places import PlacesDifference
from campaign.rule_sets import uses


class PlacesForm(PastedForm):
    def __init__(self, data: QueryDict | None, files: MultiValueDict, campaign: Campaign) -> None:
        self.campaign, self.unreadable = campaign, ""
        self.sent = self._with_file(data, files) if data is not None else QueryDict(mutable=True)
        super().__init__(None if data is None else self.sent)
        self.fields["text"].label = "Paste cells from a sheet, with their headings"
        example = "Name, Owner, Income, Defence, Note\nOxford, Mercia, 300, 1.5, Walled"
        self.fields["text"].widget.attrs["placeholder"] = example
        tally, strongholds = Tally({}), uses(campaign, "stronghold")
        self.lines = read_places(self.sent.get("text", ""), campaign.coin, strongholds, tally)
        self.reading = tally.reading()
        self.difference: PlacesDifference | None = None
        self.digest = ""

    def clean(self) -> dict[str, Any]:
        if self.unreadable:
            raise ValidationError({"file": self.unreadable})
        if self.reading.problems:
            raise ValidationError(list(self.reading.problems))
        if not self.lines:
            raise ValidationError({"text": "Paste some places, or choose a file."})
        if not self.errors:
            self._compare()
        return self.cleaned_data

    def _compare(self) -> None:
        sent = self.sent
        # A column that the last preview did not offer has not been unticked.
        dropped = set(sent.getlist("offered")) - set(sent.getlist("keep"))
        self.difference = difference = PlacesDifference(
            self.campaign, self.lines, dropped, "reveal" in sent, "move_pins" in sent
        )
        self.digest = difference.digest()
        if problems := difference.findings.problems:
            raise ValidationError(problems[:MAX_PROBLEMS])
        if "confirm" in sent and sent.get("previewed") != self.digest:
            raise ValidationError(
                "Nothing is saved yet. The text or the places have changed since the preview. "
                "Check this one, and confirm it."
            )
