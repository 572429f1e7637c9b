"""When the wounded recover. It is worked out from the ledger, like the headcounts."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Sum

from campaign.display.calendar import or_first
from campaign.ledger.mergers import onward
from campaign.models import Campaign, Entry, Merger

Waiting = dict[int | None, int]  # heads, by the day that they recover


class Batch(NamedTuple):
    due: int | None  # never, until the campaign says how long wounds take
    heads: int


def batches(campaign: Campaign, **filters: object) -> dict[int, list[Batch]]:
    """By unit, soonest first. Those who heal or die out of turn are taken from the soonest."""
    wounds = Entry.objects.exclude(wounded=0)
    sums = wounds.filter(unit__campaign=campaign, **filters).values_list("unit")
    totals = dict(sums.annotate(left=Sum("wounded")).filter(left__gt=0))
    merged = Merger.objects.filter(posting__campaign=campaign, posting__stands=True)
    mergers = list(merged.order_by("-posting").values_list("posting", "unit", "into"))
    went = {unit: into for _, unit, into in mergers}
    units = [*totals, *(unit for unit in went if onward(unit, went)[-1] in totals)]
    rows = wounds.filter(unit__in=units, derived=False, posting__stands=True).order_by("pk")

    waiting: dict[int, Waiting] = defaultdict(dict)
    joined: dict[int, int] = {}

    def merge_until(posting: float) -> None:
        while mergers and mergers[-1][0] < posting:
            _, unit, joined[unit] = mergers.pop()
            for due, heads in waiting.pop(unit, {}).items():
                _add(waiting[joined[unit]], due, heads)

    usual = campaign.recovery_days
    for posting, unit, heads, due, day, battle in rows.values_list(
        "posting", "unit", "wounded", "due", "posting__day", "posting__battle"
    ):
        merge_until(posting)
        own = waiting[onward(unit, joined)[-1]]
        due = or_first(day) + usual if due is None and usual is not None else due
        if heads < 0 and battle:  # a correction is of that battle's own wounded
            heads = -_take(own, [due], -heads)
        _add(own, due, heads)
    merge_until(float("inf"))

    found: dict[int, list[Batch]] = defaultdict(list)
    for unit, total in totals.items():
        own = waiting[unit]
        # Earlier releases did not always take a change back exactly.
        _add(own, None if usual is None else campaign.today, total - sum(own.values()))
        found[unit] = [Batch(due, own[due]) for due in _soonest_first(own)]
    return found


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
