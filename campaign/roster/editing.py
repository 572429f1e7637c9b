"""Adding to the rosters and editing them. Each function takes a row that is not yet saved."""

from collections.abc import Collection

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.ledger.fates import fate_of
from campaign.models import Army, Campaign, Character, GameSession, Handover, Holding, Unit
from campaign.models.roster import Archivable
from campaign.roster import changes
from campaign.roster.importing import ArmyFinder

Part = Archivable | GameSession


def add(part: Part) -> None:
    with ledger.locked(part.campaign):
        _check_number(part)
        part.save()


def add_army(army: Army, new_domain: str = "") -> None:
    with ledger.locked(army.campaign):
        if new_domain:
            army.domain = ArmyFinder(army.campaign).domain(new_domain)
        army.save()


def add_unit(unit: Unit, heads: int, key: str = "") -> None:
    with ledger.locked(unit.campaign):
        unit.save()
        changes.change(unit, "muster", heads, key=key)


def edit(part: Part, fields: Collection[str]) -> None:
    """Save these fields. Those that the ledger keeps are posted, so that they can be taken back."""
    with ledger.locked(part.campaign):
        _check_number(part)
        own = set(fields)
        if isinstance(part, Holding) and "domain" in own:
            own.remove("domain")
            _hand_over(part)
        if isinstance(part, Character) and own & {"status", "captor"}:
            own -= {"status", "captor"}
            _correct_fate(part)
        part.save(update_fields=own)


def edit_campaign(campaign: Campaign, fields: Collection[str]) -> None:
    with ledger.locked(campaign):
        campaign.save(update_fields=fields)


def archive(part: Archivable, archived: bool = True) -> None:
    if isinstance(part, Unit):
        (changes.archive if archived else changes.restore)(part)
    else:
        part.archived = archived
        edit(part, ["archived"])


def _check_number(part: Part) -> None:
    if isinstance(part, GameSession):
        others = part.campaign.sessions.exclude(pk=part.pk)
        if others.filter(number=part.number).exists():
            raise ValidationError({"number": "Another session has that number."})


def _hand_over(holding: Holding) -> None:
    giver = Holding.objects.values_list("domain", flat=True).get(pk=holding.pk)
    if giver != holding.domain_id:
        handover = Handover(holding=holding, giver_id=giver, taker=holding.domain)
        ledger.post(holding.campaign, "transfer", [handover])


def _correct_fate(character: Character) -> None:
    fate = fate_of(Character.objects.get(pk=character.pk), character.status, character.captor_id)
    if (fate.status, fate.captor_id) != (fate.was, fate.was_held_by_id):
        ledger.post(character.campaign, "correct", [fate])
