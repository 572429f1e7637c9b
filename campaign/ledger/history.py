"""Reading the ledger: what happened to a unit, an army, a domain or the whole campaign."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F, Q, QuerySet, Sum
from markupsafe import Markup

from campaign.display.charts import strength_chart
from campaign.ledger.entries import about
from campaign.ledger.kinds import KINDS
from campaign.ledger.records import Line, Subject
from campaign.models import Campaign, Entry, Posting


def postings_of(campaign: Campaign, subject: Subject | None) -> QuerySet[Posting]:
    postings = campaign.postings.select_related("session", "reversal")
    if subject:
        concerned = Q()
        for kind in KINDS.values():
            if (records := kind.about(subject)) is not None:
                concerned |= Q(pk__in=records.values("posting"))
        postings = postings.filter(concerned)
    return postings.order_by(F("session__number").desc(nulls_last=True), "-pk")


def lines_of(postings: Sequence[Posting], subject: Subject | None = None) -> dict[int, list[Line]]:
    """What each posting did."""
    lines: dict[int, list[Line]] = defaultdict(list)
    for kind in KINDS.values():
        for line in kind.lines(postings, subject):
            lines[line.posting].append(line)
    return lines


def changes_in_heads(entries: QuerySet[Entry]) -> list[tuple[int | None, int]]:
    """What each posting added or took away, with the number of its session."""
    by_posting = entries.values_list("posting", "posting__session__number").annotate(Sum("heads"))
    return [(session, heads) for _, session, heads in by_posting.order_by("posting_id")]


def chart_of(subject: Subject, colour: str) -> Markup | None:
    return strength_chart(changes_in_heads(about(subject)), colour)
