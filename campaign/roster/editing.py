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
    Place,
    Posting,
    Reminder,
    ReminderTick,
)
from campaign.models.roster import Archivable
from campaign.places import marches
from campaign.roster.finding import ArmyFinder

Part = Archivable | GameSession | Reminder


def add(part: Part) -> None:
    with ledger.locked(part.campaign):
        _check_number(part)
        part.save()


def add_army(army: Army, new_domain: str = "", at: Place | None = None) -> None:
    with ledger.locked(army.campaign):
        if new_domain:
            army.domain = ArmyFinder(army.campaign).domain(new_domain)
        commander, army.commander = army.commander, None
        army.save()
        army.commander = commander
        edit(army, ["commander"])
        if at:
            marches.march(army, at, 0)


def edit(part: Part, fields: Collection[str]) -> None:
    """Save these fields. Those that the ledger keeps are posted, so that they can be taken back."""
    with ledger.locked(part.campaign):
        _check_number(part)
        own = set(fields)
        if isinstance(part, Place | Army) and "domain" in own:
            own.remove("domain")
            _change_domain(part)
        if isinstance(part, Character) and own & {"status", "captor"}:
            own -= {"status", "captor"}
            _correct_fate(part)
        if isinstance(part, Army) and "commander" in own and part.commander:
            _enlist(part.commander, part)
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


def delete_reminder(reminder: Reminder) -> None:
    """One that History tells of stays there, and only stops being due."""
    with ledger.locked(reminder.campaign):
        if ReminderTick.objects.filter(reminder=reminder).exists():
            Reminder.objects.filter(pk=reminder.pk).update(done=True)
        else:
            reminder.delete()


def change_day(posting: Posting, day: int) -> None:
    """With whatever took it back or redid it, so that they still cancel out."""
    with ledger.locked(posting.campaign):
        first: Posting | None = posting
        while first and first.reverses:
            first = first.reverses
        while first:
            Posting.objects.filter(pk=first.pk).update(day=day)
            first = Posting.objects.filter(reverses=first).first()


def _enlist(commander: Character, army: Army) -> None:
    """One who is new, or has no army, goes to battle with the one that they lead."""
    if commander.army_id is None:
        commander.army = army
        commander.save()
        army.commander = commander


def _check_number(part: Part) -> None:
    if isinstance(part, GameSession):
        others = part.campaign.sessions.exclude(pk=part.pk)
        if others.filter(number=part.number).exists():
            raise ValidationError({"number": "Another session has that number."})


def _change_domain(part: Place | Army) -> None:
    giver = type(part).objects.get(pk=part.pk).domain_id
    if giver == part.domain_id:
        return
    between = {"giver_id": giver, "taker_id": part.domain_id}
    if isinstance(part, Army):
        ledger.post(part.campaign, "defect", [Defection(army=part, **between)])
    else:
        ledger.post(part.campaign, "transfer", [Handover(place=part, **between)])


def _correct_fate(character: Character) -> None:
    fate = fate_of(Character.objects.get(pk=character.pk), character.status, character.captor_id)
    if (fate.status, fate.captor_id) != (fate.was, fate.was_held_by_id):
        ledger.post(character.campaign, "correct", [fate])
