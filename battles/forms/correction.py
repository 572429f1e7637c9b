"""The aftermath's form again, filled in with what stands posted."""

from collections import Counter

from django.http import QueryDict
from msgspec import DecodeError, json
from msgspec.structs import replace

from battles.forms.aftermath import AftermathForm, UnitRow
from battles.play.headcounts import Headcounts
from battles.play.posted_ground import PostedGround
from battles.replay.record import Record
from campaign.ledger.strength import unit_counts
from campaign.models import Entry


class CorrectionForm(AftermathForm):
    correcting = True
    no_end = "Empty: as it was before."

    def __init__(self, data: QueryDict | None, record: Record) -> None:
        self.counts = Headcounts(record)
        super().__init__(data, record, PostedGround(record))

    def _on_rosters(self) -> dict[str, int]:
        return self.counts.units

    def _filled(self, typed: QueryDict | None) -> QueryDict:
        """A box that was left alone says what stands now, so it never undoes another correction."""
        standing = self._prefilled()
        self.seen = json.encode(standing.dict()).decode()
        if typed is None:
            return standing
        try:
            seen = json.decode(typed.get("seen", ""), type=dict[str, str])
        except DecodeError:
            seen = {}  # so every box counts as typed
        data = typed.copy()
        for name, value in standing.items():
            if name != "revision" and typed.get(name, "") == seen.get(name):
                data[name] = str(value)
        return data

    def _count_what_is_left(self, rows: list[UnitRow]) -> None:
        losses = {row.unit.key: row.chosen for row in rows}
        days = self.cleaned_data.get("recovery_days")
        listed = unit_counts(pk__in=[row.roster for row in rows if row.roster])
        fit, wounded = Counter[int](), Counter({unit.pk: unit.wounded for unit in listed})
        records = self.counts.differences(replace(self.final, losses=losses, recovery_days=days))
        for entry in (each for each in records if isinstance(each, Entry)):
            unit = self.counts.present(entry.unit_id or 0)
            fit[unit] += entry.heads
            wounded[unit] += entry.wounded
        for row in rows:
            if row.roster:
                row.will_have, row.wounded = row.has_now + fit[row.roster], wounded[row.roster]
            else:
                row.has_now = row.unit.heads - self.final.losses[row.unit.key].gone
                row.will_have, row.wounded = row.unit.heads - row.chosen.gone, row.chosen.wounded
