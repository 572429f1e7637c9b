"""Reading the ledger: what happened to a unit, an army, a domain or the whole campaign."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet, Sum
from markupsafe import Markup

from campaign.charts import Series, line_chart
from campaign.models import Army, Campaign, Domain, Entry, Fate, Handover, Posting, Unit
from campaign.words import counted, signed, troop_noun

Subject = Unit | Army | Domain


class Line(NamedTuple):
    text: str
    unit: int | None = None
    army: str = ""


def entries_of(subject: Subject) -> QuerySet[Entry]:
    if isinstance(subject, Unit):
        return Entry.objects.filter(unit=subject)
    if isinstance(subject, Army):
        return Entry.objects.filter(unit__army=subject)
    return Entry.objects.filter(unit__army__domain=subject, unit__army__archived=False)


def postings_of(campaign: Campaign, subject: Subject | None) -> QuerySet[Posting]:
    postings = campaign.postings.select_related("session", "reversal")
    if subject:
        about = Q(pk__in=entries_of(subject).values("posting"))
        if isinstance(subject, Army):
            about |= Q(pk__in=Fate.objects.filter(character__army=subject).values("posting"))
        if isinstance(subject, Domain):
            fates = Fate.objects.filter(character__army__domain=subject)
            handovers = Handover.objects.filter(Q(giver=subject) | Q(taker=subject))
            about |= Q(pk__in=fates.values("posting")) | Q(pk__in=handovers.values("posting"))
        postings = postings.filter(about)
    return postings.order_by(F("session__number").desc(nulls_last=True), "-pk")


def change_in_words(heads: int, wounded: int, type_name: str, name: str) -> str:
    noun = troop_noun(abs(heads or wounded), type_name) + (f" “{name}”" if name else "")
    if not heads:
        return f"{signed(wounded)} wounded {noun}"
    return f"{signed(heads)} {noun}" + (f", {signed(wounded)} wounded" if wounded else "")


def lines_of(postings: Sequence[Posting], subject: Subject | None = None) -> dict[int, list[Line]]:
    """What each posting did. Big postings keep to the subject; small ones show where heads went."""
    pks = [posting.pk for posting in postings]
    entries = Entry.objects.filter(posting__in=pks)
    if subject:
        big = [p.pk for p in postings if p.battle or p.kind in ("muster", "reversal")]
        own = Q(pk__in=entries_of(subject).filter(posting__in=big).values("pk"))
        if isinstance(subject, Unit):
            own |= Q(captives__unit=subject)
        entries = entries.filter(own | ~Q(posting__in=big))
    lines: dict[int, list[Line]] = defaultdict(list)
    rows: Any = entries.order_by("pk").values_list(
        *("posting", "heads", "wounded", "unit", "unit__type__name", "unit__name"),
        *("unit__army__name", "captives__type", "captives__captor__name"),
    )
    for posting, heads, wounded, unit, type_name, name, army, captives, captor in rows:
        if unit:
            lines[posting].append(
                Line(change_in_words(heads, wounded, type_name, name), unit, army)
            )
        else:
            held = f"held captive by {captor}" if captor else "held captive"
            lines[posting].append(Line(f"{change_in_words(heads, 0, captives, '')} {held}"))
    if isinstance(subject, Unit):
        return lines
    fates = Fate.objects.filter(posting__in=pks).order_by("pk")
    for posting, name, status in fates.values_list("posting", "character__name", "status"):
        lines[posting].append(Line(f"{name} is {status or 'struck from the record'}"))
    handovers = Handover.objects.filter(posting__in=pks)
    for posting, name, taker in handovers.values_list("posting", "holding__name", "taker__name"):
        lines[posting].append(Line(f"{name} passes to {taker}"))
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
