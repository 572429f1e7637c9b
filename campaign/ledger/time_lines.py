"""Setting lines of a passing of time apart, so that they can go back while the days stay.

Take back a march that has arrived, and it is the arrival that rests on it, not the whole week.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from copy import copy
from hashlib import sha256
from typing import Any

from campaign.groups import grouped
from campaign.ledger.effects import Key, today
from campaign.ledger.kinds import KINDS
from campaign.ledger.payments import BACK_PAY
from campaign.models import Entry, Notice, Payment, Posting


def set_apart(
    time: Posting, records: list[Any], unmet: Collection[Key], early: Mapping[int, int]
) -> Posting:
    """A posting of just the lines that could not have been, or `time` if that is all of it.

    `unmet` is what its lines needed, and `early` how many of each unit's wounded were not due.
    """
    if today(time) in unmet:
        return time
    # Of a recovery, only so many heads.
    unmet = {key for key in unmet if not (key.field == "wounded" and key.pk in early)}
    lines = [r for r in records if any(e.key in unmet for e in KINDS[type(r)].effects(r))]
    lines += _rest_of_musters(lines, records)
    staying = [each for each in records if each not in lines]
    lines += _not_due([each for each in staying if isinstance(each, Entry)], Counter(early))
    if not lines or all(each in lines for each in records):
        return time
    # The same in a preview as when it is carried out.
    key = repr([time.key, time.campaign.postings.count()])
    part = time.campaign.postings.create(
        key=sha256(key.encode()).hexdigest(),
        kind=time.kind,
        reason=f"Part of {time.reason}" if not time.part_of_id else time.reason,
        session_id=time.session_id,
        day=time.day,
        posted=time.posted,
        part_of_id=time.part_of_id or time.pk,
    )
    for own in grouped(lines, type).values():
        type(own[0]).objects.filter(pk__in=[each.pk for each in own]).update(posting=part)
    return part


def _rest_of_musters(lines: list[Any], records: list[Any]) -> list[Any]:
    """A unit's joining or leaving is several records, which go together. Its pay can go alone."""

    def unit_of(record: Any) -> int | None:
        paid_anyway = isinstance(record, Payment) and record.purpose != BACK_PAY
        recovery = isinstance(record, Entry) and (record.wounded or record.derived)
        return None if paid_anyway or recovery else getattr(record, "unit_id", None)

    units = {each.unit_id for each in records if isinstance(each, Notice)}
    units &= {unit_of(each) for each in lines if not isinstance(each, Payment)}
    return [each for each in records if unit_of(each) in units and each not in lines]


def _not_due(recoveries: list[Entry], early: Counter[int]) -> list[Entry]:
    """The latest of them. One that is only partly so is cut in two."""
    found = []
    for entry in reversed(recoveries):
        if entry.derived or not (heads := min(entry.heads, early[entry.unit_id or 0])):
            continue
        early[entry.unit_id or 0] -= heads
        if heads < entry.heads:
            rest = entry.heads - heads
            Entry.objects.filter(pk=entry.pk).update(heads=rest, wounded=-rest)
            entry = copy(entry)
            entry.pk, entry.heads, entry.wounded = None, heads, -heads
            entry.save()
        found.append(entry)
    return found
