"""Reading the ledger: what happened to a unit, an army, a domain or the whole campaign."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Q, QuerySet

from campaign.ledger import headings
from campaign.ledger.kinds import KINDS, kinds_in
from campaign.ledger.records import Line, Subject
from campaign.models import Amendment, Campaign, Posting
from campaign.models.ledger import LATEST_FIRST


class Told(NamedTuple):
    """A posting, as a page shows it."""

    posting: Posting
    heading: str
    reason: str
    lines: list[Line]
    chain: Sequence[Posting] = ()  # its change, and then each taking back and redoing of that

    def __str__(self) -> str:
        """Enough to find it by in History."""
        line = next((each for each in self.lines if not each.first), self.lines[0])
        whole = self.posting.kind in ("revise", "muster")  # what these bring in is their point
        said = "" if self.posting.part_of_id and self.posting.kind == "time" else self.reason
        return f"“{self.heading}: {said or (self.lines[0] if whole else line).text}”"


def latest_first(postings: QuerySet[Posting]) -> QuerySet[Posting]:
    """With what `told_in_history` needs."""
    whole = postings.select_related("session", "reversal")
    return whole.defer("session__note", "session__words").order_by(*LATEST_FIRST)


def naming(text: str, campaign: Campaign) -> Q:
    """Of postings: those with this in their reason, or in the name of anything that they touch."""
    found = Q(reason__folded__contains=text)
    once_called = Amendment.objects.filter(
        army__campaign=campaign, field="name", was__folded__contains=text
    ).values("army")
    for model, kind in KINDS.items():
        if kind.NAMES:
            named = reduce(or_, (Q(**{f"{name}__folded__contains": text}) for name in kind.NAMES))
            if "army__name" in kind.NAMES:
                named |= Q(army__in=once_called)
            records = model._default_manager.filter(named, posting__campaign=campaign)
            found |= Q(pk__in=records.values("posting"))
    return found


def lines_of(postings: Sequence[Posting], subject: Subject | None = None) -> dict[int, list[Line]]:
    """What each posting did."""
    kinds = kinds_in([posting.pk for posting in postings])
    told = [line for model in kinds for line in KINDS[model].lines(postings, subject)]
    covered = {(line.posting, *each) for line in told for each in line.covers}
    lines: dict[int, list[Line]] = defaultdict(list)
    for line in sorted(told, key=lambda line: (line.aside, not line.first)):
        if not line.sets or (line.posting, *line.sets) not in covered:
            lines[line.posting].append(line)
    for posting in postings:
        if posting.pk not in lines:
            nothing = "Nobody was lost" if posting.battle else "Nothing changed"
            if posting.kind == "recount":
                nothing = "The rosters stay as they are"
            if posting.reverses_id and not posting.battle:
                nothing += ", because it had been set again since"
            lines[posting.pk].append(Line(posting.pk, nothing))
    return lines


def told_in_history(
    postings: Sequence[Posting], subject: Subject | None, words: Mapping[int, Collection[str]]
) -> list[Told]:
    """Of postings from `latest_first`, and the `words` that their records have for the subject."""
    chains, lines = _chains(postings), lines_of(postings, subject)
    turned = [chains[each.pk][0] for each in postings if each.reverses_id]
    whole = _whole_words(turned)
    found = []
    for posting in postings:
        chain = chains.get(posting.pk, [posting])
        change, reason = chain[0], posting.reason
        heading = headings.heading(posting, words.get(posting.pk, ()))
        if posting != change:
            own = headings.heading(change, whole.get(change.pk, ()))
            verb = str(posting) if posting.kind == "reversal" else "Redone"
            heading = f"{verb} ({headings.in_lower_case(own)})"
            reason = "" if reason == str(change) else reason  # it was given none
        found.append(Told(posting, heading, reason, lines[posting.pk], chain))
    return found


def _whole_words(changes: Sequence[Posting]) -> headings.Words:
    return headings.words_of([each.pk for each in changes if each.kind == headings.MIXED])


def _chains(postings: Sequence[Posting]) -> dict[int, list[Posting]]:
    """For each posting that reverses or is reversed, all of its chain."""
    if not any(each.reverses_id or hasattr(each, "reversal") for each in postings):
        return {}
    linked = postings[0].campaign.postings.exclude(reverses=None, reversal=None)
    chains: dict[int, list[Posting]] = {}
    for each in linked.only("campaign", "kind", "reverses", "stands").order_by("pk"):
        chains[each.pk] = chains[each.reverses_id] if each.reverses_id else []
        chains[each.pk].append(each)
    return chains


def told_in_full(changes: Sequence[Posting]) -> list[Told]:
    """Of changes of their own, with all that they did."""
    lines = lines_of(changes)
    words = _whole_words(changes)
    return [
        Told(each, headings.heading(each, words.get(each.pk, ())), each.reason, lines[each.pk])
        for each in changes
    ]


def in_a_phrase(posting: Posting) -> str:
    return str(told_in_full([posting.original])[0])
