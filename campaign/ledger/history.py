"""Reading the ledger: what happened to a unit, an army, a domain or the whole campaign."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from django.db.models import F, Q, QuerySet, Sum
from markupsafe import Markup

from campaign.display.charts import Series, line_chart
from campaign.display.words import counted
from campaign.ledger.kinds import KINDS
from campaign.ledger.records import Line, Subject
from campaign.models import Campaign, Entry, Posting


def postings_of(campaign: Campaign, subject: Subject | None) -> QuerySet[Posting]:
    postings = campaign.postings.select_related("session", "reversal")
    if subject:
        about = Q()
        for kind in KINDS.values():
            if (records := kind.about(subject)) is not None:
                about |= Q(pk__in=records.values("posting"))
        postings = postings.filter(about)
    return postings.order_by(F("session__number").desc(nulls_last=True), "-pk")


def lines_of(postings: Sequence[Posting], subject: Subject | None = None) -> dict[int, list[Line]]:
    """What each posting did."""
    lines: dict[int, list[Line]] = defaultdict(list)
    for kind in KINDS.values():
        for line in kind.lines(postings, subject):
            lines[line.posting].append(line)
    return lines


def strength_chart(entries: QuerySet[Entry], colour: str) -> Markup | None:
    """Heads after each posting, once there is a change to show."""
    changes = list(
        entries.values_list("posting", "posting__session__number")
        .annotate(Sum("heads"))
        .order_by("posting_id")
    )
    if len(changes) < 2:
        return None
    heads = list(accumulate(change for _, _, change in changes))
    first, last = (f"Session {row[1]}" if row[1] else "" for row in (changes[0], changes[-1]))
    text = (
        f"Strength over {counted(len(heads), 'change')}: {counted(heads[0], 'head')} at first, "
        f"{max(heads):,} at most, {heads[-1]:,} now."
    )
    return line_chart([Series("", colour, heads)], (first or "At first", last or "Now"), text)
