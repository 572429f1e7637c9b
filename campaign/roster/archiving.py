"""Into the archive and out again. Each is a posting, and touches only what it names and holds.

What is archived has no heads, so totals and histories agree. The ledger sees to that.
"""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import Max, Q

from campaign import ledger
from campaign.columns import TOO_MANY, Columns
from campaign.display.words import unused_name
from campaign.fields.own import MAX_COLUMNS
from campaign.ledger.engagements import check_free_to_move
from campaign.ledger.entries import repeated
from campaign.models import Amendment, Archival, Army, Column, Domain, Entry, Posting, Unit
from campaign.models.roster import Archivable


def archive(part: Archivable) -> None:
    with ledger.locked(part.campaign):
        part.refresh_from_db()
        if part.archived:
            return
        armies = list(part.armies.filter(archived=False)) if isinstance(part, Domain) else []
        holders = [part] if isinstance(part, Army) else armies
        units = list(Unit.objects.filter(army__in=holders, archived=False).order_by("pk"))
        check_free_to_move(part.campaign_id, [unit.pk for unit in units])
        records = [
            r for row in (part, *armies, *units) for r in ledger.changes_to(row, archived=True)
        ]
        ledger.post(part.campaign, "archive", records, reason=str(part))
        part.archived = True


def restore(part: Archivable) -> None:
    """With all that went into the archive inside it. An army needs its domain, but no other."""
    with ledger.locked(part.campaign):
        part.refresh_from_db()
        if not part.archived:
            return
        if isinstance(part, Unit):
            _check_restorable(part)
        if isinstance(part, Column) and len(Columns(part.campaign_id).by_key) >= MAX_COLUMNS:
            raise ValidationError(TOO_MANY)
        armies = _armies_that_went_with(part) if isinstance(part, Domain) else []
        units = _units_that_went_with([part] if isinstance(part, Army) else armies)
        records = ledger.arrivals(*armies, *units)
        for row in (part.domain, part) if isinstance(part, Army) else (part,):
            if row.archived:  # another may have taken its name meanwhile
                name = unused_name(row.name, row.names_taken())
                records += ledger.changes_to(row, archived=False, name=name)
        if isinstance(part, Unit):  # one that went early does not leave a second time
            records += ledger.changes_to(part, leaves=None)
        records += _musters_taken_back([part] if isinstance(part, Unit) else units)
        ledger.post(part.campaign, "restore", records, reason=str(part))
        part.refresh_from_db()


def _check_restorable(unit: Unit) -> None:
    if unit.army.archived:
        raise ValidationError(f"{unit.army} is archived. Restore it first.")
    if unit.joins is not None:
        raise ValidationError(f"{unit} has yet to join, and will when its day comes.")
    if unit.merged_into:
        raise ValidationError(
            f"{unit} was merged into {unit.merged_into}. Split that, or take the merging back."
        )


def _armies_archived_by(armies: Q) -> dict[int, int]:
    """For each, the latest posting that archived it."""
    return dict(Archival.objects.filter(armies).values_list("army").annotate(Max("posting")))


def _units_archived_by(units: Q) -> dict[int, int]:
    made = Amendment.objects.filter(units, field="archived")
    return dict(made.values_list("unit").annotate(Max("posting")))


def _armies_that_went_with(domain: Domain) -> list[Army]:
    own = Archival.objects.filter(domain=domain, army=None).aggregate(last=Max("posting"))["last"]
    last = _armies_archived_by(Q(army__domain=domain))
    return [a for a in domain.armies.filter(archived=True) if own and last.get(a.pk) == own]


def _units_that_went_with(armies: Sequence[Army]) -> list[Unit]:
    its_armys = _armies_archived_by(Q(army__in=armies))
    last = _units_archived_by(Q(unit__army__in=armies))
    units = Unit.objects.filter(pk__in=last, archived=True, merged_into=None).order_by("pk")
    return [unit for unit in units if last[unit.pk] == its_armys.get(unit.army_id)]


def _musters_taken_back(units: Sequence[Unit]) -> list[Entry]:
    """One that was archived by taking back its muster comes back with the heads of that muster."""
    last = _units_archived_by(Q(unit__in=units))
    musters = Posting.objects.filter(
        pk__in=last.values(),
        kind="reversal",
        battle="",
        reverses__kind__in=("muster", "revise", "restore"),
    )
    entries = Entry.objects.filter(posting__in=musters, unit__in=last).order_by("pk")
    return list(
        filter(None, (repeated(e, -1) for e in entries if last[e.unit_id or 0] == e.posting_id))
    )
