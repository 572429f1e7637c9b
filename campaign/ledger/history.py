"""Reading the ledger: what happened to a unit, an army, a domain or the whole campaign."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter

from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Sum
from markupsafe import Markup

from campaign.display.charts import strength_chart
from campaign.ledger.entries import about
from campaign.ledger.kinds import KINDS
from campaign.ledger.records import Line, Subject
from campaign.models import Army, Campaign, Defection, Domain, Entry, Posting


def postings_of(campaign: Campaign, subject: Subject | None, search: str = "") -> QuerySet[Posting]:
    postings = campaign.postings.select_related("session", "reversal").defer("session__note")
    if subject:
        concerned = Q()
        for kind in KINDS.values():
            if (records := kind.about(subject)) is not None:
                concerned |= Q(pk__in=records.values("posting"))
        postings = postings.filter(concerned)
    if search:
        found = Q(reason__icontains=search)
        for model, kind in KINDS.items():
            named = Q.create([(f"{name}__icontains", search) for name in kind.NAMES], Q.OR)
            records = model._default_manager.filter(named, posting__campaign=campaign)
            found |= Q(pk__in=records.values("posting"))
        postings = postings.filter(found)
    return postings.order_by(F("session__number").desc(nulls_last=True), "-pk")


def lines_of(postings: Sequence[Posting], subject: Subject | None = None) -> dict[int, list[Line]]:
    """What each posting did."""
    lines: dict[int, list[Line]] = defaultdict(list)
    for kind in KINDS.values():
        for line in kind.lines(postings, subject):
            lines[line.posting].append(line)
    return lines


def _by_posting(entries: QuerySet[Entry]) -> list[tuple[int, int | None, int]]:
    return list(entries.values_list("posting", "posting__session__number").annotate(Sum("heads")))


def changes_in_heads(subject: Subject, counted: QuerySet[Entry]) -> list[tuple[int | None, int]]:
    """What each posting added or took away, of the entries that count, with its session."""
    if isinstance(subject, Domain):
        # Version 1 archived an army without disbanding it.
        shelved = Army.objects.filter(domain=subject, archived=True, archivals=None)
        rows = _by_posting(counted.filter(domain=subject).exclude(unit__army__in=shelved))
        rows += _by_defection(subject, counted)
    else:
        rows = _by_posting(counted & about(subject))
    return [(session, heads) for _, session, heads in sorted(rows, key=itemgetter(0))]


def _by_defection(domain: Domain, counted: QuerySet[Entry]) -> list[tuple[int, int | None, int]]:
    before = counted.filter(unit__army=OuterRef("army"), posting__lt=OuterRef("posting"))
    heads = before.values("unit__army").annotate(all=Sum("heads")).values("all")
    moves = Defection.objects.filter(Q(giver=domain) | Q(taker=domain)).annotate(
        heads=Subquery(heads)
    )
    rows = moves.values_list("posting", "posting__session__number", "heads", "taker")
    return [(pk, session, n if taker == domain.pk else -n) for pk, session, n, taker in rows if n]


def chart_of(subject: Subject, colour: str) -> Markup | None:
    return strength_chart(changes_in_heads(subject, Entry.objects.all()), colour)
