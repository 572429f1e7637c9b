"""Into the archive and out again. What is archived has no heads, so totals and histories agree."""

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.ledger.strength import unit_counts
from campaign.models import Archival, Army, Domain, Entry, Unit
from campaign.models.roster import Archivable
from campaign.roster.revising import UnitChange, unit_records, unit_rows


def archive(part: Archivable) -> None:
    with ledger.locked(part.campaign):
        part.refresh_from_db()
        if part.archived:
            return
        if isinstance(part, Army | Domain):
            _archive_armies(part)
            return
        if isinstance(part, Unit):
            (was,) = unit_rows(pk=part.pk)
            change = UnitChange(was, was._replace(archived=True))
            ledger.post(part.campaign, "revise", unit_records(part.campaign, [change]))
        part.set_archived(True)


def _archive_armies(part: Army | Domain) -> None:
    armies = [part] if isinstance(part, Army) else list(part.armies.filter(archived=False))
    records = [Archival(army=army, archived=True) for army in armies]
    if isinstance(part, Domain):
        records.append(Archival(domain=part, archived=True))
    entries = [
        Entry(unit_id=unit.pk, heads=-unit.heads, wounded=-unit.wounded)
        for unit in unit_counts(army__in=armies)
        if unit.heads or unit.wounded
    ]
    ledger.post(part.campaign, "archive", [*records, *entries], reason=part.name)


def restore(part: Archivable) -> None:
    """With the heads that it had when it was archived or disbanded."""
    with ledger.locked(part.campaign):
        part.refresh_from_db()
        if not part.archived:
            return
        if isinstance(part, Army | Domain):
            _restore_armies(part)
        elif isinstance(part, Unit):
            _restore_unit(part)
        else:
            part.set_archived(False)
        part.refresh_from_db()


def _restore_armies(part: Army | Domain) -> None:
    army, domain = (part, part.domain) if isinstance(part, Army) else (None, part)
    if army and domain.archived:
        raise ValidationError(f"{domain} is archived. Restore it first.")
    own = (
        Archival.objects.filter(army=army)
        if army
        else Archival.objects.filter(domain=domain, army=None)
    )
    last = own.select_related("posting").order_by("pk").last()
    if last and not last.posting.battle:
        ledger.reverse(last.posting, f"{part} is restored")
    else:
        record = Archival(army=army, domain=domain, archived=False)
        ledger.post(part.campaign, "restore", [record], reason=part.name)


def _restore_unit(unit: Unit) -> None:
    last = unit.entries.select_related("posting").order_by("pk").last()
    unit.set_archived(False)
    if last is None or last.posting.entries.filter(source=unit).exists():
        return
    if last.posting.kind == "disband":
        ledger.reverse(last.posting, "Restored")
    elif last.posting.amendments.filter(unit=unit, field="archived").exclude(now=""):
        back = Entry(unit=unit, heads=-last.heads, wounded=-last.wounded)
        ledger.post(unit.campaign, "restore", [back], reason=str(unit))
