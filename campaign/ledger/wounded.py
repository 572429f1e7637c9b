"""When the wounded recover. It is worked out from the ledger, like the headcounts."""

from collections import Counter, defaultdict
from itertools import accumulate
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from campaign.display.calendar import or_first
from campaign.models import Campaign, Entry


class Batch(NamedTuple):
    due: int | None  # never, until the campaign says how long wounds take
    heads: int


def _wounds(campaign: Campaign, **filters: object) -> QuerySet:
    """Of the units that still have wounded."""
    wounds = Entry.objects.filter(unit__campaign=campaign, **filters).exclude(wounded=0)
    still = wounds.values("unit").annotate(left=Sum("wounded")).filter(left__gt=0).values("unit")
    rows = Entry.objects.filter(unit__in=still).exclude(wounded=0).order_by("pk")
    return rows.values_list(
        "unit", "wounded", "due", "posting__day", "posting__kind", "posting__reversal"
    )


def batches(campaign: Campaign, **filters: object) -> dict[int, list[Batch]]:
    """By unit, soonest first. Those who heal or die out of turn are taken from the soonest."""
    standing: dict[int, list[Batch]] = defaultdict(list)
    undone: dict[int, Counter[int | None]] = defaultdict(Counter)
    for unit, wounded, due, day, kind, reversal in _wounds(campaign, **filters):
        if due is None and campaign.recovery_days is not None:
            due = or_first(day) + campaign.recovery_days
        if reversal or kind == "reversal":
            undone[unit][due] += wounded
        else:
            standing[unit].append(Batch(due, wounded))
    return defaultdict(list, {unit: _left(own, undone[unit]) for unit, own in standing.items()})


def _left(changes: list[Batch], undone: Counter[int | None]) -> list[Batch]:
    """A posting and its reversal cancel out, unless the unit was moved whole between them."""
    if not any(undone.values()):
        # The home page asks about every unit, so skip what came before it last had no wounded.
        totals = list(accumulate((heads for _, heads in changes), initial=0))
        changes = changes[len(changes) - totals[::-1].index(0) :]
        if len(changes) == 1:
            return changes
    waiting, owed = +undone, 0
    for due, heads in changes:
        if heads > 0:
            waiting[due] += heads
        # More can have gone than are here, if the posting that wounded them was taken back.
        owed = _take(waiting, _soonest_first(waiting), owed + max(0, -heads))
    for due, heads in (-undone).items():
        _take(waiting, [due, *_soonest_first(waiting)], heads)
    return [Batch(due, waiting[due]) for due in _soonest_first(waiting)]


def _soonest_first(waiting: Counter[int | None]) -> list[int | None]:
    return sorted((due for due in waiting if waiting[due]), key=lambda due: (due is None, due))


def _take(waiting: Counter[int | None], order: list[int | None], heads: int) -> int:
    """How many could not be found."""
    for due in order:
        taken = min(heads, waiting[due])
        waiting[due] -= taken
        heads -= taken
    return heads
