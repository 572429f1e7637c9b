"""Letting time pass, as one posting."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.display.calendar import MAX_DAY
from campaign.display.words import counted
from campaign.groups import grouped
from campaign.models import Campaign, Passage, Posting
from campaign.models.ledger import LedgerRecord
from campaign.places import marches
from campaign.roster.purses import paydays
from campaign.time.due import KINDS, ON_PAYDAY, falls_due, soonest
from campaign.time.kinds import shortages
from campaign.time.line import MAX_SPAN, Due


def days_to_the_next_thing(campaign: Campaign) -> int | None:
    # Every payday is like the first.
    to_payday = min(next(paydays(campaign)) - campaign.today, MAX_SPAN)
    lines = falls_due(campaign, to_payday) or soonest(campaign, 1, but=ON_PAYDAY)
    return lines[0].day - campaign.today if lines else None


def let_time_pass(
    campaign: Campaign, start: int, end: int, lines: Sequence[Due], reason: str = ""
) -> Posting:
    """`lines` are those that the referee kept, as they were changed."""
    with ledger.locked(campaign):
        if marches.today(campaign) != start:
            raise ValidationError(
                f"It is already {campaign.calendar.write(campaign.day)}, so no more time passed."
            )
        if not start < end < MAX_DAY:
            raise ValidationError("Time goes only forwards, and not so far.")
        records: list[LedgerRecord] = [Passage(was=start, day=end)]
        for kind, own in grouped(lines, lambda line: line.kind).items():
            records += KINDS[kind].records(own, end)
        records += shortages.used(campaign, start, end, lines)
        return ledger.post(
            campaign, "time", records, day=end, reason=reason or counted(end - start, "day")
        )
