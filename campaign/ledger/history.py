"""Reading the ledger: what happened to a unit, an army, a domain or the whole campaign."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from django.db.models import Q, QuerySet, Sum
from markupsafe import Markup

from campaign.display.charts import When, strength_chart
from campaign.ledger.entries import about
from campaign.ledger.kinds import KINDS
from campaign.ledger.records import Line, Subject
from campaign.models import Army, Campaign, Defection, Domain, Entry, Posting
from campaign.models.ledger import LATEST_FIRST
from campaign.models.prepared import prepared


def postings_of(
    campaign: Campaign, subject: Subject | None, search: str = "", kind: str = ""
) -> Any:
    """Their ids, latest first, to be paged."""
    if subject and not search:
        return prepared(_postings_of, None, subject, "", kind)
    return _postings_of(campaign, subject, search, kind)


def with_sessions(campaign: Campaign, pks: list[int]) -> list[Posting]:
    postings = prepared(
        lambda pks: (
            Posting.objects.filter(pk__in=pks)
            .select_related("session", "reversal")
            .defer("session__note", "session__words")
            .order_by(*LATEST_FIRST)
        ),
        pks,
    )
    for posting in postings:
        posting.campaign = campaign
    return postings


def _postings_of(
    campaign: Campaign | None, subject: Subject | None, search: str, only: str
) -> QuerySet:
    postings = Posting.objects.filter(kind=only) if only else Posting.objects.all()
    if subject:
        about_it = (kind.about(subject) for kind in KINDS.values())
        first, *others = (each.values("posting") for each in about_it if each is not None)
        postings = postings.filter(pk__in=first.union(*others, all=True))
    else:
        postings = postings.filter(campaign=campaign)
    if search:
        found = Q(reason__folded__contains=search)
        for model, kind in KINDS.items():
            if not kind.NAMES:
                continue
            named = Q.create([(f"{name}__folded__contains", search) for name in kind.NAMES], Q.OR)
            records = model._default_manager.filter(named, posting__campaign=campaign)
            found |= Q(pk__in=records.values("posting"))
        postings = postings.filter(found)
    return postings.order_by(*LATEST_FIRST).values_list("pk", flat=True)


def lines_of(postings: Sequence[Posting], subject: Subject | None = None) -> dict[int, list[Line]]:
    """What each posting did."""
    lines: dict[int, list[Line]] = defaultdict(list)
    for kind in KINDS.values():
        for line in kind.lines(postings, subject):
            lines[line.posting].append(line)
    return lines


Counted = Callable[..., QuerySet[Entry]]
_WHEN = ("posting", "posting__day", "posting__session__number", "posting__posted")


def _by_posting(subject: Subject, counted: Counted, *more: Any) -> QuerySet:
    entries = counted(*more) & about(subject)
    if isinstance(subject, Domain):
        # Version 1 archived an army without disbanding it.
        shelved = Army.objects.filter(domain=subject, archived=True, archivals=None)
        entries = entries.exclude(unit__army__in=shelved)
    return entries.values_list(*_WHEN).annotate(Sum("heads"))


def every_entry() -> QuerySet[Entry]:
    return Entry.objects.all()


def changes_in_heads(
    subject: Subject, counted: Counted = every_entry, *more: Any
) -> list[tuple[When, int]]:
    """What each posting added or took away, of the entries that `counted(*more)` gives."""
    rows = prepared(_by_posting, subject, counted, *more)
    if isinstance(subject, Domain):
        rows += _by_defection(subject, counted, more)
    return [(When(*when), heads) for _, *when, heads in sorted(rows, key=itemgetter(0))]


def _by_defection(domain: Domain, counted: Counted, more: tuple) -> list[tuple]:
    moves = prepared(
        lambda domain: Defection.objects.filter(Q(giver=domain) | Q(taker=domain)).values_list(
            *_WHEN, "army", "taker"
        ),
        domain,
    )
    if not moves:
        return []
    theirs = counted(*more).filter(unit__army__in=[move[-2] for move in moves])
    sums = list(theirs.values_list("unit__army", "posting").annotate(Sum("heads")))
    rows = []
    for *when, army, taker in moves:
        if heads := sum(n for its, posting, n in sums if its == army and posting <= when[0]):
            rows.append((*when, heads if taker == domain.pk else -heads))
    return rows


def chart_of(subject: Subject, colour: str) -> Markup | None:
    changes, campaign = changes_in_heads(subject), subject.campaign
    return strength_chart(changes, colour, campaign.calendar, campaign.day)
