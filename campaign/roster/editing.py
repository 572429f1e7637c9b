"""Adding to the rosters and editing them. Each function takes a row that is not yet saved."""

from collections.abc import Collection
from typing import Any, cast

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.ledger.fates import fate_of
from campaign.models import (
    Army,
    Campaign,
    Character,
    Defection,
    GameSession,
    Handover,
    Holding,
    Retyping,
    Unit,
)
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


def add_unit(unit: Unit, heads: int) -> None:
    with ledger.locked(unit.campaign):
        unit.save()
        changes.change(unit, "muster", heads)


def edit(part: Part, fields: Collection[str]) -> None:
    """Save these fields. Those that the ledger keeps are posted, so that they can be taken back."""
    with ledger.locked(part.campaign):
        _check_number(part)
        own = set(fields)
        if isinstance(part, Holding | Army) and "domain" in own:
            own.remove("domain")
            _change_domain(part)
        if isinstance(part, Unit) and "type" in own:
            own.remove("type")
            _retype(part)
        if isinstance(part, Character) and own & {"status", "captor"}:
            own -= {"status", "captor"}
            _correct_fate(part)
        part.save(update_fields=own)


def edit_campaign(campaign: Campaign, fields: Collection[str]) -> None:
    with ledger.locked(campaign):
        campaign.save(update_fields=fields)


def delete_session(session: GameSession) -> None:
    """Its battles and changes join the session before it."""
    with ledger.locked(session.campaign):
        earlier = session.campaign.sessions.filter(number__lt=session.number).first()
        for relation in GameSession._meta.related_objects:
            rows = cast(Any, relation.related_model).objects.filter(session=session)
            rows.update(session=earlier)
        session.delete()


def _check_number(part: Part) -> None:
    if isinstance(part, GameSession):
        others = part.campaign.sessions.exclude(pk=part.pk)
        if others.filter(number=part.number).exists():
            raise ValidationError({"number": "Another session has that number."})


def _change_domain(part: Holding | Army) -> None:
    giver, taker = type(part).objects.get(pk=part.pk).domain_id, part.domain
    if giver == taker.pk:
        return
    if isinstance(part, Army):
        ledger.post(part.campaign, "defect", [Defection(army=part, giver_id=giver, taker=taker)])
    else:
        ledger.post(
            part.campaign, "transfer", [Handover(holding=part, giver_id=giver, taker=taker)]
        )


def _retype(unit: Unit) -> None:
    was = Unit.objects.get(pk=unit.pk).type_id
    if was != unit.type_id:
        ledger.post(unit.campaign, "retype", [Retyping(unit=unit, was_id=was, type=unit.type)])


def _correct_fate(character: Character) -> None:
    fate = fate_of(Character.objects.get(pk=character.pk), character.status, character.captor_id)
    if (fate.status, fate.captor_id) != (fate.was, fate.was_held_by_id):
        ledger.post(character.campaign, "correct", [fate])
