"""The rank and file who are taken in a battle."""

from collections.abc import Iterator

from django.db.models import Sum

from battles.replay.decisions import Decisions
from battles.replay.posted import bands
from battles.replay.record import Record
from campaign.display.words import number
from campaign.groups import grouped
from campaign.models import Captives, Entry, Reliance
from campaign.models.ledger import LedgerRecord
from rules.forces import Unit
from rules.values import SIDES, RuleError


def taken(record: Record, decisions: Decisions) -> list[Entry]:
    new = [
        (_band(record, unit, captor), heads)
        for side, captor in zip(record.state.sides, decisions.captors, strict=True)
        for unit in side.units
        if (heads := decisions.aftermath.losses[unit.key].captured)
    ]
    Captives.objects.bulk_create([band for band, _ in new])
    return [Entry(captives=band, heads=heads) for band, heads in new]


def corrected(record: Record, was: Decisions, now: Decisions) -> Iterator[LedgerRecord]:
    """Only those who are still held can be fewer, or have another captor."""
    held = bands(record.battle).annotate(held=Sum("entries__heads"))
    by_key = grouped(held, lambda band: band.key)
    for index in SIDES:
        captor = now.captors[index]
        for unit in record.state.sides[index].units:
            before, after = (each.aftermath.losses[unit.key].captured for each in (was, now))
            if (before, was.captors[index]) == (after, captor):
                continue
            own = by_key.get(unit.key, [])
            gone = before - sum(band.held for band in own)
            if after < gone:
                raise RuleError(
                    f"Of these captives, {number(gone)} {'is' if gone == 1 else 'are'} no longer "
                    "held, so no fewer can have been taken. Take back what became of them first.",
                    f"captured-{unit.key}",
                )
            others = [band for band in own if band.captor_id != captor]
            yield from (Entry(captives=band, heads=-band.held) for band in others if band.held)
            kept: Captives | None = next((band for band in own if band not in others), None)
            more = after - gone - sum(band.held for band in own if band is kept)
            if kept is None and after:
                kept = _band(record, unit, captor)
                kept.save()
            if more:
                yield Entry(captives=kept, heads=more)
            if others:  # the last says who would hold any that have gone
                yield from (Reliance(captives=band) for band in (*others, kept) if band)


def _band(record: Record, unit: Unit, captor: int | None) -> Captives:
    return Captives(
        campaign=record.battle.campaign,
        type=unit.type,
        key=unit.key,
        unit_id=record.ids["unit"].get(unit.key),
        captor_id=captor,
    )
