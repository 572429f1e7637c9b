"""Who leads an army. A commander serves in it, and so leads no other."""

from collections.abc import Collection, Iterable, Mapping

from campaign import ledger
from campaign.display.words import listed, within
from campaign.hiding import Hidden, on_leaving
from campaign.models import Army, Character, Domain
from campaign.models.ledger import LedgerRecord
from campaign.roster.revising import secrecy_of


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
    wanted: Mapping[Army, Character | None], to_be: Mapping[int, Hidden] = {}
) -> list[LedgerRecord]:
    """Both are saved rows, as they stand. `to_be` is how hidden some armies are about to be."""
    changed = {army: who for army, who in wanted.items() if army.commander_id != (who and who.pk)}
    records = [
        record
        for army, who in changed.items()
        for record in ledger.changes_to(army, commander_id=who and who.pk)
    ]
    joining = {who: army.pk for army, who in reversed(changed.items()) if who}
    return records + assignments(joining, [army.pk for army in wanted], to_be)


def assignments(
    joining: Mapping[Character, int | None],
    but: Collection[int] = (),
    to_be: Mapping[int, Hidden] = {},
) -> list[LedgerRecord]:
    """Each gives up the command of any other army, except those in `but`."""
    records = [r for who, army in joining.items() for r in ledger.changes_to(who, army_id=army)]
    ends = [army for who, to in joining.items() for army in (who.army_id, to) if army]
    secret = secrecy_of(ends)
    for who, to in joining.items():
        if who.army_id and who.army_id != to:
            covers = secret[who.army_id], to_be.get(to, secret[to]) if to else False
            records += ledger.changes_to(who, hidden=on_leaving(who.hidden, *covers))
    new = {who.pk: army for who, army in joining.items()}
    for army in Army.objects.filter(commander__in=new).exclude(pk__in=but).order_by("pk"):
        if new[army.commander_id or 0] != army.pk:
            records += ledger.changes_to(army, commander_id=None)
    return records
