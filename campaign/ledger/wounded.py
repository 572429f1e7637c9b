"""When the wounded recover. It is worked out from the ledger, like the headcounts."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Sum

from campaign.display.calendar import FIRST_DAY
from campaign.models import Campaign, Entry


class Batch(NamedTuple):
    due: int | None  # never, until the campaign says how long wounds take
    heads: int


def batches(campaign: Campaign, **filters: object) -> dict[int, list[Batch]]:
    """By unit, soonest first. Those who heal or die out of turn are taken from the soonest."""
    wounds = Entry.objects.filter(unit__campaign=campaign, **filters).exclude(wounded=0)
    still = wounds.values("unit").annotate(left=Sum("wounded")).filter(left__gt=0).values("unit")
    standing = (
        Entry.objects.filter(unit__in=still, posting__reversal=None)
        .exclude(wounded=0)
        .exclude(posting__kind="reversal")
    )
    by_unit: dict[int, list[Batch]] = defaultdict(list)
    owed: dict[int, int] = defaultdict(int)
    for unit, wounded, due, day in standing.order_by("pk").values_list(
        "unit", "wounded", "due", "posting__day"
    ):
        own = by_unit[unit]
        if wounded > 0:
            if due is None and campaign.recovery_days is not None:
                due = (FIRST_DAY if day is None else day) + campaign.recovery_days
            own.append(Batch(due, wounded))
            own.sort(key=lambda batch: (batch.due is None, batch.due))
        else:
            owed[unit] -= wounded
        # More can have gone than are here, if the posting that wounded them was taken back.
        while owed[unit] and own:
            taken = min(owed[unit], own[0].heads)
            owed[unit] -= taken
            own[:1] = [own[0]._replace(heads=own[0].heads - taken)] if taken < own[0].heads else []
    return by_unit
