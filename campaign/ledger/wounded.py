"""When the wounded recover. It is worked out from the ledger, like the headcounts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, Subquery, Sum

from campaign.display.calendar import or_first
from campaign.ledger.mergers import onward
from campaign.ledger.mergers import went as merged_now
from campaign.models import Campaign, Entry, Merger, Passage, Unit
from campaign.models.ledger import ITS_TURN

Waiting = dict[int | None, int]  # heads, by the day that they recover
Early = Counter[tuple[int, int]]  # heads, by posting and unit


class Batch(NamedTuple):
    due: int | None  # never, until the campaign says how long wounds take
    heads: int


def batches(campaign: Campaign, **filters: object) -> dict[int, list[Batch]]:
    """Of these units, soonest first. Those who heal or die out of turn are the soonest due."""
    its = Entry.objects.exclude(wounded=0).filter(unit=OuterRef("pk")).values("unit")
    units = Unit.objects.filter(campaign=campaign, **filters)
    left = units.annotate(left=Subquery(its.annotate(all=Sum("wounded")).values("all")))
    totals: dict[int, int] = dict(left.filter(left__gt=0).values_list("pk", "left"))
    waiting, _ = _replayed(campaign, totals)
    found: dict[int, list[Batch]] = defaultdict(list)
    for pk, total in totals.items():
        own = waiting[pk]
        # Earlier releases did not always take a change back exactly.
        _add(own, campaign.recovery_days and campaign.today, total - sum(own.values()))
        found[pk] = [Batch(due, own[due]) for due in _soonest_first(own)]
    return found


def too_soon(campaign: Campaign, units: Collection[int], turned: Collection[int]) -> Early:
    """Those whom time would have healed before they were due, were these taken back or redone."""
    ends = _ends(campaign)
    early = _replayed(campaign, units, turned, ends)[1]
    # The days that wounds take may have been changed since, which is no posting.
    return early and early - _replayed(campaign, units, (), ends)[1]


def never_wounded(campaign: Campaign, units: Collection[int], without: Collection[int]) -> Early:
    """Those who have left the wounded, by time or by hand, but were never there without these."""
    went = merged_now(campaign.pk)
    present = {onward(unit, went)[-1] for unit in units}
    return _replayed(campaign, present, without, _ends(campaign), by_hand=True)[1]


def _ends(campaign: Campaign) -> dict[int, int]:
    # One that is taken back has lost its day, so the passage itself is asked.
    return dict(Passage.objects.filter(posting__campaign=campaign).values_list("posting", "day"))


def _replayed(
    campaign: Campaign,
    units: Collection[int],
    turned: Collection[int] = (),
    ends: Mapping[int, int] = {},
    by_hand: bool = False,
) -> tuple[dict[int, Waiting], Early]:
    """From the changes that stand, of these units and of those that were merged into them.

    With it come those whom the passings of time in `ends` healed before they were due,
    and with `by_hand` also those whom any other change found missing.
    """
    stands = Q(posting__stands=True)
    if turned:
        stands ^= Q(posting__in=list(turned))
    merged = Merger.objects.filter(stands, unit__campaign=campaign)
    mergers: list[Any] = list(merged.order_by("-posting").values_list("posting", "unit", "into"))
    went = {unit: into for _, unit, into in mergers}
    family = [*units, *(unit for unit in went if onward(unit, went)[-1] in units)]
    waiting: dict[int, Waiting] = defaultdict(dict)
    joined: dict[int, int] = {}
    early = Early()

    def merge_until(posting: float) -> None:
        while mergers and mergers[-1][0] < posting:
            _, unit, joined[unit] = mergers.pop()
            for due, heads in waiting.pop(unit, {}).items():
                _add(waiting[joined[unit]], due, heads)

    wounds = Entry.objects.exclude(wounded=0).filter(unit__in=family)
    rows = wounds.filter(stands, derived=False).order_by(ITS_TURN, "posting", "pk")
    usual = campaign.recovery_days
    for turn, posting, unit, heads, due, day, battle in rows.values_list(
        ITS_TURN, "posting", "unit", "wounded", "due", "posting__day", "posting__battle"
    ):
        merge_until(turn)
        own = waiting[onward(unit or 0, joined)[-1]]
        due = or_first(day) + usual if due is None and usual is not None else due
        if heads < 0 and battle:  # a correction is of that battle's own wounded
            heads = -_take(own, [due], -heads)
        if turn in ends or by_hand:
            there = _due_by(own, ends[turn]) if turn in ends else sum(own.values())
            if -heads > there:
                early[posting, unit] += -heads - there
                heads = -there if by_hand else heads
        _add(own, due, heads)
    merge_until(float("inf"))
    return waiting, early


def _due_by(waiting: Waiting, day: int) -> int:
    return sum(heads for due, heads in waiting.items() if due is not None and due <= day)


def _soonest_first(waiting: Waiting) -> list[int | None]:
    return sorted(waiting, key=lambda due: (due is None, due))


def _add(waiting: Waiting, due: int | None, heads: int) -> None:
    if heads > 0:
        waiting[due] = waiting.get(due, 0) + heads
    elif heads < 0:
        _take(waiting, _soonest_first(waiting), -heads)


def _take(waiting: Waiting, days: list[int | None], heads: int) -> int:
    """How many could not be found."""
    for due in days:
        heads -= waiting.pop(due, 0)
        if heads <= 0:
            _add(waiting, due, -heads)
            return 0
    return heads
