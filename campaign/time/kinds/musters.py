"""A unit joins its army, or leaves it."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial

from campaign import ledger
from campaign.amounts import WholeNumber
from campaign.display.words import labelled, troops, within
from campaign.ledger.engagements import engaged
from campaign.models import Campaign, Entry, Unit
from campaign.models.ledger import LedgerRecord
from campaign.roster import back_pay
from campaign.roster.musters import coming
from campaign.time import payday
from campaign.time.line import Due

NAME, BOX, ON_PAYDAY = "muster", "amount", False


def due(campaign: Campaign, end: int) -> Iterator[Due]:
    part = cache(partial(back_pay.part_of_period, campaign))
    musters = [each for each in coming(campaign) if each.day <= end]
    fighting = engaged([each.unit for each in musters if not each.joins])
    for each in musters:
        who = labelled(each.name, troops(each.heads, each.type))
        text = f"{who} will {'join' if each.joins else 'leave'} {within(each.army_name)}"
        if each.unit in fighting:
            text += " before its losses in a battle are posted"
        line = Due(each.day, NAME, each.unit, text)
        if each.joins:
            yield line._replace(amount=each.heads)
        elif each.purse and each.wages.amount:
            owed = back_pay.earned(each.wages.amount, part(each.day))
            paid = line._replace(amount=owed, payer=each.domain, shares=[each.wages])
            yield paid._replace(text=f"{text}, with back pay")
        else:
            yield line._replace(fixed=True)


def changed(campaign: Campaign, line: Due, typed: str) -> Due:
    if line.payer:
        return payday.changed(campaign, line, typed)
    return line._replace(amount=WholeNumber().clean(typed))


def instead(lines: Sequence[Due], kept: Mapping[str, Due]) -> dict[int, int]:
    """By unit, how many join or leave, where the referee has changed that."""
    own = [(line, kept.get(line.key)) for line in lines if line.kind == NAME]
    return {
        line.subject: int(now.amount) if now else 0
        for line, now in own
        if now is None or (now.amount != line.amount and not line.payer)
    }


def records(lines: Sequence[Due], end: int) -> Iterator[LedgerRecord]:
    units = Unit.objects.in_bulk([line.subject for line in lines])
    for line in lines:
        if (unit := units[line.subject]).archived:
            yield from ledger.changes_to(unit, archived=False, joins=None)
            yield Entry(unit=unit, heads=int(line.amount))
            continue
        yield from ledger.changes_to(unit, archived=True, leaves=None)
        if line.payer:
            owed = Fraction(line.amount)
            yield from back_pay.paid(line.payer, owed, unit.army_id, unit.pk, line.day)
