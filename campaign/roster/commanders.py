"""Who leads an army. A commander serves in it, and so leads no other."""

from collections.abc import Collection, Iterable, Mapping

from campaign import ledger
from campaign.display.words import listed, within
from campaign.models import Army, Character, Domain
from campaign.models.ledger import LedgerRecord
from campaign.models.roster import SECRET


def warning(who: Character, domain: Domain | None, leaves: Collection[Army]) -> str:
    """Why a referee might not mean them to lead for this domain, and leave those commands."""
    facts = []
    if who.status == "dead":
        facts.append("is dead")
    elif who.status == "captive":
        facts.append(f"is a captive of {within(who.captor.name)}" if who.captor else "is a captive")
    if who.army and not who.army.archived and who.army.domain != domain:
        facts.append(f"serves {within(who.army.domain.name)}")
    if leaves:
        facts.append(leaving(leaves))
    return f"{who} {listed(facts)}." if facts else ""


def leaving(commands: Iterable[Army]) -> str:
    armies = listed(within(army.name) for army in commands)
    return f"leads {armies}, which would be left with no commander"


def appointments(
    wanted: Mapping[Army, Character | None], in_sight: Collection[int] = ()
) -> list[LedgerRecord]:
    """Both are saved rows, as they stand. `in_sight` has armies that are about to be unhidden."""
    changed = {army: who for army, who in wanted.items() if army.commander_id != (who and who.pk)}
    records = [
        record
        for army, who in changed.items()
        for record in ledger.changes_to(army, commander_id=who and who.pk)
    ]
    joining = {who: army.pk for army, who in reversed(changed.items()) if who}
    return records + assignments(joining, [army.pk for army in wanted], in_sight)


def assignments(
    joining: Mapping[Character, int | None],
    but: Collection[int] = (),
    in_sight: Collection[int] = (),
) -> list[LedgerRecord]:
    """Each gives up the command of any other army, except those in `but`."""
    records = [r for who, army in joining.items() for r in ledger.changes_to(who, army_id=army)]
    ends = [army for who, to in joining.items() for army in (who.army_id, to) if army]
    secret = set(Army.objects.filter(SECRET, pk__in=ends).values_list("pk", flat=True))
    for who, to in joining.items():
        # Leaving a hidden army must not give a secret away.
        if who.army_id in secret - {to} and (to not in secret or to in in_sight):
            records += ledger.changes_to(who, hidden=True)
    new = {who.pk: army for who, army in joining.items()}
    for army in Army.objects.filter(commander__in=new).exclude(pk__in=but).order_by("pk"):
        if new[army.commander_id or 0] != army.pk:
            records += ledger.changes_to(army, commander_id=None)
    return records
