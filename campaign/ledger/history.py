"""Reading the ledger: what happened to a unit, an army, a domain or the whole campaign."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter

from django.db.models import Q, QuerySet, Sum
from markupsafe import Markup

from campaign.display.charts import When, strength_chart
from campaign.ledger.entries import about
from campaign.ledger.kinds import KINDS
from campaign.ledger.records import Line, Subject
from campaign.models import Army, Campaign, Defection, Domain, Entry, Posting
from campaign.models.ledger import LATEST_FIRST


def postings_of(campaign: Campaign, subject: Subject | None, search: str = "") -> QuerySet[Posting]:
    postings = campaign.postings.select_related("session", "reversal").defer("session__note")
    if subject:
        concerned = Q()
        for kind in KINDS.values():
            if (records := kind.about(subject)) is not None:
                concerned |= Q(pk__in=records.values("posting"))
        postings = postings.filter(concerned)
    if search:
        found = Q(reason__folded__contains=search)
        for model, kind in KINDS.items():
            if not kind.NAMES:
                continue
            named = Q.create([(f"{name}__folded__contains", search) for name in kind.NAMES], Q.OR)
            records = model._default_manager.filter(named, posting__campaign=campaign)
            found |= Q(pk__in=records.values("posting"))
        postings = postings.filter(found)
    return postings.order_by(*LATEST_FIRST)


def lines_of(postings: Sequence[Posting], subject: Subject | None = None) -> dict[int, list[Line]]:
    """What each posting did."""
    lines: dict[int, list[Line]] = defaultdict(list)
    for kind in KINDS.values():
        for line in kind.lines(postings, subject):
            lines[line.posting].append(line)
    return lines


_WHEN = ("posting", "posting__day", "posting__session__number", "posting__posted")


def _by_posting(entries: QuerySet[Entry]) -> list[tuple]:
    return list(entries.values_list(*_WHEN).annotate(Sum("heads")))


def changes_in_heads(subject: Subject, counted: QuerySet[Entry]) -> list[tuple[When, int]]:
    """What each posting added or took away, of the entries that count."""
    if isinstance(subject, Domain):
        # Version 1 archived an army without disbanding it.
        shelved = Army.objects.filter(domain=subject, archived=True, archivals=None)
        rows = _by_posting(counted.filter(domain=subject).exclude(unit__army__in=shelved))
        rows += _by_defection(subject, counted)
    else:
        rows = _by_posting(counted & about(subject))
    return [(When(*when), heads) for _, *when, heads in sorted(rows, key=itemgetter(0))]


def _by_defection(domain: Domain, counted: QuerySet[Entry]) -> list[tuple]:
    moves = list(
        Defection.objects.filter(Q(giver=domain) | Q(taker=domain)).values_list(
            *_WHEN, "army", "taker"
        )
    )
    if not moves:
        return []
    theirs = counted.filter(unit__army__in=[move[-2] for move in moves])
    sums = list(theirs.values_list("unit__army", "posting").annotate(Sum("heads")))
    rows = []
    for *when, army, taker in moves:
        if heads := sum(n for its, posting, n in sums if its == army and posting <= when[0]):
            rows.append((*when, heads if taker == domain.pk else -heads))
    return rows


def chart_of(subject: Subject, colour: str) -> Markup | None:
    changes, campaign = changes_in_heads(subject, Entry.objects.all()), subject.campaign
    return strength_chart(changes, colour, campaign.calendar, campaign.day)
