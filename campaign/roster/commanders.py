"""Who leads an army. A commander serves in it, and so leads no other."""

from collections.abc import Mapping

from campaign import ledger
from campaign.models import Army, Character
from campaign.models.ledger import LedgerRecord


def appointments(wanted: Mapping[Army, Character | None]) -> list[LedgerRecord]:
    """Both are saved rows, as they stand."""
    changed = {army: who for army, who in wanted.items() if army.commander_id != (who and who.pk)}
    records = [
        record
        for army, who in changed.items()
        for record in ledger.changes_to(army, commander_id=who and who.pk)
    ]
    joining = {who: army.pk for army, who in reversed(changed.items()) if who}
    return records + assignments(joining, but=[army.pk for army in wanted])


def assignments(
    joining: Mapping[Character, int | None], but: list[int] | None = None
) -> list[LedgerRecord]:
    """Each gives up the command of any other army, except those in `but`."""
    records = [r for who, army in joining.items() for r in ledger.changes_to(who, army_id=army)]
    new = {who.pk: army for who, army in joining.items()}
    for army in Army.objects.filter(commander__in=new).exclude(pk__in=but or ()).order_by("pk"):
        if new[army.commander_id or 0] != army.pk:
            records += ledger.changes_to(army, commander_id=None)
    return records
