"""The strength of a unit, an army or a domain over time."""

from collections import Counter
from operator import itemgetter

from django.db.models import Q, Sum
from markupsafe import Markup

from campaign.display.charts import When, strength_chart
from campaign.ledger.records import Subject, column_for, its_own
from campaign.ledger.restating import StandingEntries, standing_entries
from campaign.models import Army, Defection, Domain, Posting

_WHEN = ("day", "session__number", "posted")
_ITS_WHEN = ("posting", *(f"posting__{column}" for column in _WHEN))


def changes_in_heads(
    subject: Subject, entries: StandingEntries | None = None
) -> list[tuple[When, int]]:
    """What each posting added or took away, of these entries or else of all that stand."""
    entries = entries or standing_entries(subject.campaign_id)
    own, rows = entries.stored.filter(its_own(subject)), []
    if isinstance(subject, Domain):
        # Version 1 archived an army without disbanding it.
        shelved = Army.objects.filter(domain=subject, archived=True, archivals=None)
        own, rows = own.exclude(army__in=shelved), _by_defection(subject, entries)
    rows += own.values_list(*_ITS_WHEN).annotate(Sum("heads"))
    if restated := [r for r in entries.restated if getattr(r, column_for(subject)) == subject.pk]:
        postings = Posting.objects.filter(pk__in={row.posting for row in restated})
        whens = {when[0]: when for when in postings.values_list("pk", *_WHEN)}
        rows += [(*whens[row.posting], row.heads) for row in restated]
    sums = Counter[tuple]()
    for *when, heads in sorted(rows, key=itemgetter(0)):
        sums[tuple(when)] += heads
    return [(When(*when[1:]), heads) for when, heads in sums.items()]


def _by_defection(domain: Domain, entries: StandingEntries) -> list[tuple]:
    ours = Defection.objects.filter(Q(giver=domain) | Q(taker=domain)).values("army")
    defections = Defection.objects.filter(army__in=ours).order_by("posting")
    moves = list(defections.values_list(*_ITS_WHEN, "posting__stands", "army", "giver", "taker"))
    if not moves:
        return []
    theirs = entries.stored.filter(army__in=ours)
    sums = list(theirs.values_list("army", "posting").annotate(Sum("heads")))
    sums += [(row.army, row.posting, row.heads) for row in entries.restated]
    rows, owners = [], dict[int, int]()
    for *when, stands, army, giver, taker in moves:
        # It may have come to the giver by a change that has been taken back.
        giver = owners.setdefault(army, giver)
        if stands:
            owners[army], sign = taker, (taker == domain.pk) - (giver == domain.pk)
            if heads := sign * sum(n for its, at, n in sums if its == army and at <= when[0]):
                rows.append((*when, heads))
    return rows


def chart_of(subject: Subject, colour: str) -> Markup | None:
    changes, campaign = changes_in_heads(subject), subject.campaign
    return strength_chart(changes, colour, campaign.calendar, campaign.day)
