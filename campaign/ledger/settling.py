"""Keeping each unit's heads where the unit is: in its army, in a merger, or in the archive.

A unit's own entries say how many it has. After each posting, derived entries make up whatever
difference there is between that and where they are counted. So a correction follows its unit.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Sum

from campaign.display.words import counted
from campaign.ledger import mergers
from campaign.models import Entry, Posting, Unit
from rules.values import MAX_HEADS


class Numbers(NamedTuple):
    heads: int = 0
    wounded: int = 0

    def plus(self, other: "Numbers", sign: int = 1) -> "Numbers":
        return Numbers(self.heads + sign * other.heads, self.wounded + sign * other.wounded)


class Standing(NamedTuple):
    name: str
    type: int
    army: int
    domain: int
    archived: bool


class Books:
    """Of some units, and of all that they are joined to by mergers."""

    def __init__(self, campaign: int, touched: Collection[int]) -> None:
        self.went = went = mergers.went(campaign)
        ends = {mergers.onward(pk, went)[-1] for pk in touched}
        family = ends | {pk for pk in went if mergers.onward(pk, went)[-1] in ends}
        rows = Unit.objects.filter(pk__in=family).order_by("pk")
        self.units = {
            pk: Standing._make(its)
            for pk, *its in rows.values_list(
                "pk", "name", "type", "army", "army__domain", "archived"
            )
        }
        self.domains = {unit.army: unit.domain for unit in self.units.values()}  # by army
        self.has: dict[int, Numbers] = defaultdict(Numbers)  # with those merged into it
        self.counted: dict[tuple[int, int], Numbers] = defaultdict(Numbers)  # by unit and army
        self.received: dict[tuple[int, int], Numbers] = defaultdict(Numbers)  # by source and unit
        sums = Entry.objects.filter(unit__in=family).values_list(
            "unit", "army", "army__domain", "derived", "source"
        )
        for unit, army, domain, derived, source, *both in sums.annotate(
            Sum("heads"), Sum("wounded")
        ):
            numbers, self.domains[army] = Numbers(*both), domain
            self.counted[unit, army] = self.counted[unit, army].plus(numbers)
            if not derived:
                for pk in mergers.onward(unit, went):
                    self.has[pk] = self.has[pk].plus(numbers)
            elif source in family and source != unit:
                self.received[source, unit] = self.received[source, unit].plus(numbers)

    def differences(self) -> Iterator[tuple[int, int, int | None, Numbers]]:
        """Each with its unit, its army, and the unit that its heads came from."""
        counted = defaultdict(Numbers, self.counted)
        merged = {(pk, self.went[pk]) for pk in self.units if pk in self.went}
        for source, unit in sorted(merged | self.received.keys()):
            due = self.has[source] if (source, unit) in merged else Numbers()
            more, army = due.plus(self.received[source, unit], -1), self.units[unit].army
            counted[unit, army] = counted[unit, army].plus(more)
            yield unit, army, source, more
        moved = {pk for (pk, army), n in counted.items() if any(n) and army != self.units[pk].army}
        for pk, army in sorted(
            counted.keys() | {(pk, unit.army) for pk, unit in self.units.items()}
        ):
            here = army == self.units[pk].army
            due = self.has[pk] if here and not self.units[pk].archived else Numbers()
            yield pk, army, pk if here and pk in moved else None, due.plus(counted[pk, army], -1)


def settle(posting: Posting, touched: Collection[int], former: Mapping[int, int]) -> None:
    """`former` has the domain that an army was in, if this posting took it to another."""
    books = Books(posting.campaign_id, touched)
    if not posting.reverses_id:  # several may go together, and are checked after the last
        _check(books, [posting])
    entries = [
        Entry(
            posting=posting,
            derived=True,
            unit_id=pk,
            source_id=source,
            name=books.units[pk].name,
            type_id=books.units[pk].type,
            army_id=army,
            domain_id=former.get(army, books.domains[army]),
            **numbers._asdict(),
        )
        for pk, army, source, numbers in books.differences()
        if any(numbers)
    ]
    # Heads leave, and then arrive.
    entries.sort(key=lambda each: (each.source_id or each.unit_id, bool(each.source_id)))
    Entry.objects.bulk_create(entries)


def check(postings: Sequence[Posting]) -> None:
    """That these have left no unit with an impossible number."""
    entries = Entry.objects.filter(posting__in=postings).exclude(unit=None)
    if touched := {pk for pk in entries.values_list("unit", flat=True) if pk}:
        _check(Books(postings[0].campaign_id, touched), postings)


def _check(books: Books, postings: Sequence[Posting]) -> None:
    for pk, has in books.has.items():
        if pk not in books.went and (min(has) < 0 or sum(has) > MAX_HEADS):
            raise ValidationError(_refusal(postings, Unit.objects.get(pk=pk), has))


def _refusal(postings: Sequence[Posting], unit: Unit, has: Numbers) -> str:
    name = f"{unit} ({unit.army})"
    if min(has) >= 0:
        return f"{name} would pass {MAX_HEADS:,} heads, the most that a unit can have."
    column, nouns = ("heads", ("head",)) if has.heads < 0 else ("wounded", ("wounded", "wounded"))
    now = sum(unit.entries.exclude(posting__in=postings).values_list(column, flat=True))
    return f"{name} has {counted(now, *nouns)}, which is too few for that."
