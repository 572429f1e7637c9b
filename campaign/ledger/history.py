"""Reading the ledger: what happened to a unit, an army, a domain or the whole campaign."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from django.db.models import Q, QuerySet, Sum
from markupsafe import Markup

from campaign.display.charts import When, strength_chart
from campaign.ledger.entries import about
from campaign.ledger.kinds import KINDS, kinds_in
from campaign.ledger.records import Line, Subject
from campaign.models import Army, Campaign, Defection, Domain, Entry, Posting
from campaign.models.ledger import LATEST_FIRST


def postings_of(
    campaign: Campaign, subject: Subject | None, search: str = "", only: str = ""
) -> QuerySet:
    """Their ids, latest first, to be paged."""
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


def with_sessions(campaign: Campaign, pks: list[int]) -> list[Posting]:
    postings = campaign.postings.filter(pk__in=pks).select_related("session", "reversal")
    return list(postings.defer("session__note", "session__words").order_by(*LATEST_FIRST))


def lines_of(
    postings: Sequence[Posting], subject: Subject | None = None, kinds: Iterable[Any] = KINDS
) -> dict[int, list[Line]]:
    """What each posting did."""
    lines: dict[int, list[Line]] = defaultdict(list)
    for model in kinds:
        for line in KINDS[model].lines(postings, subject):
            lines[line.posting].append(line)
    return lines


def in_a_phrase(posting: Posting) -> str:
    """Enough to find it by in History."""
    lines = lines_of([posting], kinds=kinds_in([posting.pk]))[posting.pk]
    detail = posting.reason or (lines[0].text if lines else "")
    return f"“{posting}: {detail}”" if detail else f"“{posting}”"


_WHEN = ("posting", "posting__day", "posting__session__number", "posting__posted")


def changes_in_heads(
    subject: Subject, entries: QuerySet[Entry] | None = None
) -> list[tuple[When, int]]:
    """What each posting added or took away, of these entries or else of all."""
    entries = Entry.objects.all() if entries is None else entries
    entries = entries.filter(Q(posting__stands=True) | Q(derived=True))
    own, rows = entries & about(subject), []
    if isinstance(subject, Domain):
        # Version 1 archived an army without disbanding it.
        shelved = Army.objects.filter(domain=subject, archived=True, archivals=None)
        own, rows = own.exclude(army__in=shelved), _by_defection(subject, entries)
    rows[:0] = own.values_list(*_WHEN).annotate(Sum("heads"))
    return [(When(*when), heads) for _, *when, heads in sorted(rows, key=itemgetter(0))]


def _by_defection(domain: Domain, entries: QuerySet[Entry]) -> list[tuple]:
    defections = Defection.objects.filter(Q(giver=domain) | Q(taker=domain))
    moves = list(defections.values_list(*_WHEN, "army", "taker"))
    if not moves:
        return []
    theirs = entries.filter(army__in=[move[-2] for move in moves])
    sums = list(theirs.values_list("army", "posting").annotate(Sum("heads")))
    rows = []
    for *when, army, taker in moves:
        if heads := sum(n for its, posting, n in sums if its == army and posting <= when[0]):
            rows.append((*when, heads if taker == domain.pk else -heads))
    return rows


def chart_of(subject: Subject, colour: str) -> Markup | None:
    changes, campaign = changes_in_heads(subject), subject.campaign
    return strength_chart(changes, colour, campaign.calendar, campaign.day)
