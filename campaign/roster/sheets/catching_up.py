"""An edited download, brought up to date: as if its edits had been made in one of today's."""

from collections.abc import Sequence

from campaign.display.words import listed
from campaign.groups import grouped
from campaign.models import Campaign
from campaign.reading import Line
from campaign.reading.stamps import posting_mark
from campaign.roster.sheets.plans import NEW, Findings, tag
from campaign.roster.sheets.since_download import APP, Download
from campaign.roster.sheets.snapshots import Snapshot, snapshot_of

MOST_STAMPS = 20  # downloads pasted into one sheet


class CaughtUp:
    """Lines without a stamp of this campaign's stay as they are."""

    def __init__(self, campaign: Campaign, lines: Sequence[Line], findings: Findings) -> None:
        self.lines = list(lines)
        self.stamped = False
        self.unseen: set[int] = set()  # units that the downloads did not have
        self.changed: set[int] = set()  # of those that they had and the sheet lacks
        if not (marks := {line.stamp.posting for line in lines if line.stamp}):
            return
        postings = campaign.postings.order_by("pk").values_list("key", "pk")
        found = {mark: pk for key, pk in postings if (mark := posting_mark(key)) in marks}
        if len(found) > MOST_STAMPS:
            findings.problems.append(f"This has rows of over {MOST_STAMPS} downloads. Split it.")
        elif found:
            self.stamped, now = True, snapshot_of(campaign)
            sheets = {m: Download(now.just_after(pk), now, findings) for m, pk in found.items()}
            self._catch_up(sheets, now, findings)

    def _catch_up(self, sheets: dict[str, Download], now: Snapshot, findings: Findings) -> None:
        latest = next(reversed(sheets.values()))  # a row that was added has no stamp

        def its(line: Line) -> Download | None:
            if line.stamp:
                return sheets.get(line.stamp.posting)
            return None if line.key else latest

        lines, gone = dict(enumerate(self.lines)), dict[int, str]()
        for sheet, places in grouped(range(len(lines)), lambda at: its(self.lines[at])).items():
            if sheet:
                lines |= sheet.caught_up({at: lines[at] for at in places})
                gone |= sheet.gone
        if gone and not _brought_back(list(gone.values()), findings):
            lines = {at: line for at, line in lines.items() if at not in gone}
        self.lines = list(lines.values())
        self.unseen = set(now.units).difference(*(each.held() for each in sheets.values()))
        self.changed = {pk for each in sheets.values() for pk in each.deleted_but_changed()}


def _brought_back(names: list[str], findings: Findings) -> bool:
    some = listed([*names[:10], f"{len(names) - 10:,} more"] if names[10:] else names)
    prompt = f"Merged or archived since this was downloaded: {some}."
    options = {APP: "Leave those rows out", NEW: "Import them again, as new"}
    return findings.ask(tag("gone", names), prompt, options, or_new=False) == NEW
