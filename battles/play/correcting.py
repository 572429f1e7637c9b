"""Correcting losses that stand posted, by posting the difference. Nothing is reversed."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from msgspec.structs import replace

from battles.models import Battle
from battles.play import captives, fates, steps, survivors
from battles.play.headcounts import Headcounts
from battles.play.posted_ground import PostedGround
from battles.replay.decisions import Decisions
from battles.replay.record import Record
from battles.secrecy.audience import WHOLE_TABLE
from battles.secrecy.redaction import redact
from battles.values import storage
from battles.values.storage import Aftermath
from campaign import ledger


def correct(battle: Battle, revision: int, was: Decisions, now: Decisions) -> None:
    """`was` is what stands posted. Only what differs from it is touched."""
    with steps.claimed(battle, revision, posted=True):
        battle.refresh_from_db(fields=["overrides"])
        record = Record(battle)
        told, counts = redact(record, WHOLE_TABLE), Headcounts(record)
        records = [
            *counts.differences(now.aftermath),
            *captives.corrected(record, was, now),
            *fates.corrected(record, was, now),
            *PostedGround(record).differences(was, now),
            *survivors.found_alive(record, was.aftermath, now.aftermath, counts.units),
        ]
        if records:
            ledger.post(
                battle.campaign,
                "recount",
                records,
                reason=str(battle),
                battle=battle.slug,
                session=battle.session_id,
                day=battle.day,
            )
        elif _figures(was.aftermath) == _figures(now.aftermath):
            raise ValidationError("That would change nothing: it is how the losses stand already.")
        battle.update(aftermath=storage.write(now.aftermath))
        # The feed's date must not tell of a secret correction.
        if redact(record, WHOLE_TABLE) != told:
            battle.update(changed=timezone.now())


def _figures(chosen: Aftermath) -> Aftermath:
    """Without the ways in which they were typed."""
    return replace(chosen, shares=(None, None), own_wounded=(), plunder=chosen.plunder or None)
