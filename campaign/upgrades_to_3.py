"""From version 2's ledger to version 3's, on plain rows. It changes no army's numbers.

Version 2 gave a moved unit a new row, and archived or revived units as a side effect of entries.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

from django.core.exceptions import ValidationError

from campaign.display.months import Month, read_months, write_months
from campaign.groups import grouped
from campaign.upgrades import Row, Rows, by_id

_RETIRING = ("split", "merge", "transfer", "disband", "archive", "reversal")  # what they empty
_REFERENCES = {
    "entries": ("unit", "source"),
    "amendments": ("unit",),
    "retypings": ("unit",),
    "assignments": ("unit",),
    "captives": ("unit",),
    "participants": ("unit",),
}
_ADDED_TO = ("amendments", "assignments", "mergers")
_OLD_MONTH = re.compile(
    r"(?:[-*•] |[0-9]{1,3}[.)] )?(?P<name>.*?\S)[ :=(\-–—]+(?P<days>[0-9]{1,4})(?: days?)?\)?[.…]*",
    re.IGNORECASE,
)
_NO_PART = dict.fromkeys(("unit", "army", "domain", "type", "place", "character"))


def keep_units_for_life(file: Rows) -> None:
    ledger = _Ledger(file)
    ledger.stamp()
    ledger.record_characters()
    ledger.record_archiving()
    ledger.join_moved_units()
    ledger.record_mergers()
    ledger.forget_outlasted_arrivals()
    ledger.mark_archived_heads()
    ledger.keep_ids_apart()


def note_the_past(file: Rows) -> None:
    """As `campaign.ledger.past` would have, just after each posting."""
    renames = [each for each in file["amendments"] if each["field"] == "name"]
    name = _as_it_was(file["units"], "name", renames, "unit", "was")
    kind = _as_it_was(file["units"], "type", file["retypings"], "unit", "was")
    army = _as_it_was(file["units"], "army", file["assignments"], "unit", "was")
    serving = _as_it_was(file["characters"], "army", file["assignments"], "character", "was")
    domain = _as_it_was(file["armies"], "domain", file["defections"], "army", "giver")
    holder = _as_it_was(file["places"], "domain", file["handovers"], "place", "giver")
    for each in file["retypings"]:
        each |= {"name": name(each, "unit"), "army": army(each, "unit")}
    for each in file["assignments"]:
        each |= {"giver": domain(each, "was"), "taker": domain(each, "army")}
    for each in file["appointments"]:
        each["domain"] = domain(each, "army")
    for each in file["amendments"]:
        each |= {"unit_name": name(each, "unit") or "", "unit_type": kind(each, "unit")}
        each["in_army"] = army(each, "unit") or serving(each, "character") or each["army"]
        each["in_domain"] = domain(each, "in_army") or holder(each, "place") or each["domain"]


def _as_it_was(
    rows: list[Row], column: str, changes: list[Row], whose: str, was: str
) -> Callable[[Row, str], Any]:
    """Gives a column of the row that a record links to, just after that record's posting."""
    present = by_id(rows)
    own = grouped(sorted(changes, key=lambda each: each["posting"]), lambda each: each[whose])

    def then(record: Row, link: str) -> Any:
        if (pk := record[link]) is None:
            return None
        later = (each[was] for each in own.get(pk, ()) if each["posting"] > record["posting"])
        return next(later, present[pk][column])

    return then


class _Ledger:
    def __init__(self, file: Rows) -> None:
        self.file, self.postings, self.units = file, by_id(file["postings"]), by_id(file["units"])
        self.entries = sorted((e for e in file["entries"] if e["unit"]), key=lambda e: e["id"])
        self.by_posting = grouped(self.entries, lambda entry: entry["posting"])
        self.by_unit = grouped(self.entries, lambda entry: entry["unit"])
        # Each change, followed by its takings back and redoings.
        self.chains: dict[int, list[int]] = defaultdict(list)
        self.originals: dict[int, int] = {}
        for pk in sorted(self.postings):
            self.originals[pk] = self.originals.get(self.postings[pk]["reverses"], pk)
            self.chains[self.originals[pk]].append(pk)
        self.last_ids = {t: max((row["id"] for row in file[t]), default=0) for t in _ADDED_TO}

    def add(self, table: str, **row: object) -> None:
        self.last_ids[table] += 1
        self.file[table].append({"id": self.last_ids[table], **row})

    def archive(self, posting: int, part: str, pk: int, archived: bool) -> None:
        was, now = ("", "True") if archived else ("True", "")
        whose = _NO_PART | {part: pk}
        self.add("amendments", posting=posting, **whose, field="archived", was=was, now=now)

    def left(self, unit: int, after: float = float("inf")) -> int:
        own = (entry for entry in self.by_unit.get(unit, ()) if entry["posting"] <= after)
        return sum(entry["heads"] + entry["wounded"] for entry in own)

    def stamp(self) -> None:
        for pk, posting in self.postings.items():
            posting["stands"] = len(self.chains.get(pk, ())) % 2 == 1
        for unit in self.units.values():
            unit["merged_into"] = None
        for entry in self.file["entries"]:
            unit = self.units[entry["unit"]] if entry["unit"] else {"name": "", "army": None}
            entry |= {"derived": False, "name": unit["name"], "army": unit["army"]}

    def record_characters(self) -> None:
        """A fate with no status stood for joining the campaign, or leaving it."""
        for fate in self.file["fates"]:
            if not (fate["was"] and fate["status"]):
                self.archive(fate["posting"], "character", fate["character"], not fate["status"])
        kept = (f for f in self.file["fates"] if {f["was"], f["status"]} != {"", "free"})
        self.file["fates"] = [
            fate | {"was": fate["was"] or "free", "status": fate["status"] or "free"}
            for fate in kept
        ]

    def record_archiving(self) -> None:
        """A unit came onto the rosters by gaining heads, and left when some changes emptied it."""
        stated: dict[int, dict[int, bool]] = defaultdict(dict)
        for each in self.file["amendments"]:
            if each["unit"] and each["field"] == "archived" and each["was"] != each["now"]:
                stated[each["unit"]][each["posting"]] = bool(each["now"])
        for unit, entries in self.by_unit.items():
            by_posting = grouped(entries, lambda entry: entry["posting"])
            archived, left = True, 0
            for pk in sorted(by_posting.keys() | stated[unit].keys()):
                left += sum(entry["heads"] + entry["wounded"] for entry in by_posting.get(pk, ()))
                if pk in stated[unit]:
                    archived = stated[unit][pk]
                elif archived if left else (not archived and self._retires(pk, unit)):
                    archived = not archived
                    self.archive(pk, "unit", unit, archived)

    def _retires(self, pk: int, unit: int) -> bool:
        # A unit that was empty before a recruiting stayed when that was taken back.
        first = self.by_unit[unit][0]["posting"]
        stayed = not self.units[unit]["archived"] and self.by_unit[unit][-1]["posting"] == pk
        return self.postings[pk]["kind"] in _RETIRING and pk != first and not stayed

    def _ended(self, unit: int, change: int) -> bool:
        """The change left this row behind, and nothing new has been done with it since."""
        since = {e["posting"] for e in self.by_unit[unit] if e["posting"] > self.chains[change][-1]}
        gone = self.units[unit]["archived"] and not self.left(unit)
        return gone and since.isdisjoint(self.chains)

    def _moves(self, *kinds: str) -> list[tuple[int, int, int]]:
        """Each change that took all of a unit to another row, with the two rows."""
        arrivals = {
            (entry["posting"], entry["source"], entry["unit"]): None
            for entry in self.entries
            if entry["source"] and entry["posting"] in self.chains
        }
        return [
            (pk, source, unit)
            for pk, source, unit in arrivals
            if self.postings[pk]["kind"] in kinds and not self.left(source, pk)
        ]

    def _derive(self, change: int, source: int) -> None:
        for entry in (e for pk in self.chains[change] for e in self.by_posting.get(pk, ())):
            entry["derived"] |= source in (entry["unit"], entry["source"])

    def join_moved_units(self) -> None:
        """Where both rows are still in use, they stay two units."""
        became: dict[int, int] = {}
        moves: set[tuple[int, int]] = set()
        for change, source, unit in self._moves("transfer", "revise"):
            old, new = (source, unit) if self.postings[change]["stands"] else (unit, source)
            if old in became or not self._ended(old, change):
                continue
            became[old] = new
            self._derive(change, source)
            armies = [self.units[source]["army"], self.units[unit]["army"]]
            for pk in self.chains[change]:
                moves |= {(pk, source), (pk, unit)}
                self.add(
                    "assignments",
                    posting=pk,
                    unit=new,
                    character=None,
                    was=armies[0],
                    army=armies[1],
                )
                armies.reverse()
        self.file["amendments"] = [
            each
            for each in self.file["amendments"]
            if each["field"] != "archived" or (each["posting"], each["unit"]) not in moves
        ]
        for table, columns in _REFERENCES.items():
            for row, column in ((row, column) for row in self.file[table] for column in columns):
                while row[column] in became:
                    row[column] = became[row[column]]
        self.file["units"] = [unit for unit in self.file["units"] if unit["id"] not in became]
        self.by_unit = grouped(self.entries, lambda entry: entry["unit"])

    def record_mergers(self) -> None:
        """Unless the unit has been brought back since."""
        for change, source, unit in self._moves("merge"):
            chain, stands = self.chains[change], self.postings[change]["stands"]
            last = self.by_unit[source][-1]["posting"] in chain
            if stands and not (last and self._ended(source, change)):
                continue
            self._derive(change, source)
            self.units[source]["merged_into"] = (
                unit if stands else self.units[source]["merged_into"]
            )
            ends = [None, unit]
            for pk in chain:
                self.add("mergers", posting=pk, unit=source, was=ends[0], into=ends[1])
                ends.reverse()

    def forget_outlasted_arrivals(self) -> None:
        """A unit that stayed when its arrival was taken back rests on that no longer."""
        own = (a for a in self.file["amendments"] if a["unit"] and a["field"] == "archived")
        outlasted = {
            each["id"]
            for (change, _), flips in grouped(
                own, lambda a: (self.originals[a["posting"]], a["unit"])
            ).items()
            if not self.postings[change]["stands"] and not any(each["now"] for each in flips)
            for each in flips
        }
        self.file["amendments"] = [a for a in self.file["amendments"] if a["id"] not in outlasted]

    def mark_archived_heads(self) -> None:
        """Heads that went into the archive with their unit, or came out, are still its own."""
        going = {
            (each["posting"], each["unit"])
            for each in self.file["amendments"]
            if each["field"] == "archived" and each["now"]
        }
        for pk, entries in self.by_unit.items():
            held = []
            for entry in entries:
                change = self.originals[entry["posting"]]
                kind = self.postings[change]["kind"]
                if not entry["derived"] and (
                    kind in ("archive", "restore")
                    or (kind in ("revise", "disband") and (change, pk) in going)
                ):
                    held.append(entry)
            unit, net = self.units[pk], [sum(e[c] for e in held) for c in ("heads", "wounded")]
            # If version 2 lost count of them, the unit stays as it is.
            if not any(net) or (unit["archived"] and not unit["merged_into"] and max(net) <= 0):
                for entry in held:
                    entry["derived"] = True

    def keep_ids_apart(self) -> None:
        """Of two rows that a taking back left with one id, the later keeps it."""
        live = (unit for unit in self.file["units"] if not unit["archived"])
        for twins in grouped(live, lambda unit: unit["key"]).values():
            for n, unit in enumerate(sorted(twins, key=lambda unit: unit["id"])[:-1]):
                unit["key"] = "u" + sha256(f"{unit['key']} {n}".encode()).hexdigest()[:8]


def key_domains(file: Rows) -> None:
    """By their order, so that a database and its campaign file come to the same."""
    for number, domain in enumerate(file["domains"], 1):
        domain["key"] = f"d{number:08}"


def spell_out_months(text: str) -> str:
    """The same months as version 2 read, which knew no leap days and no festival of a week."""
    items = filter(None, (" ".join(each.split()) for each in re.split(r"[,;\n]", text)))
    found = [_OLD_MONTH.fullmatch(item) if len(item) <= 60 else None for item in items]
    if not found or None in found:
        return text
    lengths = [(match["name"], int(match["days"])) for match in found if match]
    paid_from = min(7, max(days for _, days in lengths))
    months = tuple(Month(name, days, festival=days < paid_from) for name, days in lengths)
    with suppress(ValidationError):
        if read_months(text) == months:
            return text
    return write_months(months)
