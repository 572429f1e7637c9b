"""Another week of a siege has gone by. Nothing is posted: the referee may stop time there."""

from collections.abc import Iterable, Iterator, Sequence

from campaign.display.words import counted, within
from campaign.models import Campaign
from campaign.models.ledger import LedgerRecord
from campaign.places.sieges import BESIEGERS, sieges
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "siege", "", False
WEEK = 7


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    today = campaign.today
    for siege in sieges(BESIEGERS.filter(campaign=campaign)).values():
        for day in range(today + WEEK - (today - siege.since) % WEEK, end + 1, WEEK):
            weeks = counted((day - siege.since) // WEEK, "week")
            text = f"The siege of {within(siege.name)} has lasted {weeks}"
            yield Due(day, NAME, siege.place, text, armies=tuple(siege.besiegers))


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    return line


def records(lines: Sequence[Due], end: int) -> Iterable[LedgerRecord]:
    return ()
