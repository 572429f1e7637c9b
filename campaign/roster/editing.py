"""Adding to the rosters and editing them. Each function takes a row that is not yet saved."""

from collections.abc import Collection, Mapping
from copy import copy
from fractions import Fraction
from typing import Any, cast

from django.core.exceptions import ValidationError

from campaign import ledger, recap_lines
from campaign.hiding import Hidden, on_leaving
from campaign.ledger.amendments import shift
from campaign.models import (
    Army,
    Campaign,
    Character,
    Defection,
    Domain,
    Fate,
    GameSession,
    Handover,
    Place,
    Posting,
    Reminder,
    ReminderTick,
)
from campaign.models.ledger import LedgerRecord
from campaign.models.roster import Archivable
from campaign.places import marches, sieges
from campaign.roster import commanders
from campaign.roster.finding import ArmyFinder

Part = Archivable | GameSession | Reminder


# A change of only one of these has a heading of its own in History.
_KINDS: dict[type, str] = {Defection: "defect", Handover: "transfer", Fate: "correct"}


def add(part: Part) -> Posting | None:
    with ledger.locked(part.campaign):
        _check_number(part)
        # Those that it joins are posted too, so that it rests on them.
        joined: dict[str, object] = {}
        if isinstance(part, Place):
            joined, part.domain = {"domain_id": part.domain_id}, None
        if isinstance(part, Character):
            joined = {"army_id": part.army_id, "fate": part.fate}
            part.army, part.status, part.captor = None, "free", None
        part.save()
        if not isinstance(part, Archivable):
            return None
        posting = _post(part, ledger.arrivals(part) + ledger.changes_to(part, **joined))
        part.refresh_from_db()
        return posting


def add_army(army: Army, new_domain: str = "", at: Place | None = None) -> Posting | None:
    with ledger.locked(army.campaign):
        finder = ArmyFinder(army.campaign)
        if new_domain:
            army.domain = finder.domain(new_domain)
        commander, army.commander = army.commander, None
        army.save()
        records = ledger.arrivals(*finder.founded, army) + _appoint(army, commander)
        posting = _post(army, [*records, marches.march_to(army, at, 0)] if at else records)
        army.refresh_from_db()
        return posting


def edit(
    part: Part, fields: Collection[str], cells: Mapping[str, str | Fraction] = {}
) -> Posting | None:
    """Save these fields. All but prose are posted, as one change that can be taken back.

    Each of `cells` is what an own column now holds, or the amount by which a store rises.
    """
    with ledger.locked(part.campaign):
        _check_number(part)
        if not isinstance(part, Archivable):
            part.save(update_fields=fields)
            return None
        prose = {"description", "note"}.intersection(fields)
        own, was = set(fields) - prose, type(part)._default_manager.get(pk=part.pk)
        type(part)._default_manager.filter(pk=part.pk).update(
            **{n: getattr(part, n) for n in prose}
        )
        records: list[LedgerRecord] = []
        if isinstance(part, Army) and isinstance(was, Army) and "commander" in own:
            records += _appoint(was, part.commander, {was.pk: part.secret})
        if isinstance(part, Character) and isinstance(was, Character):
            if "army" in own and was.army_id != part.army_id:
                records += _assign(was, part)
                own.discard("hidden")
            if own & {"status", "captor"}:
                records += ledger.changes_to(was, fate=part.fate)
        if isinstance(part, Place) and "domain" in own and part.domain_id:
            records += sieges.endings_by_handover(part, part.domain_id)
        if isinstance(part, Army) and "domain" in own:
            records += sieges.endings_by_defection(part)
        if isinstance(part, Domain) and "players" in own and not part.players:
            _take_from_the_players(part)
        for key, cell in cells.items():
            if isinstance(cell, str):
                records += ledger.changes_to(was, **{key: cell})
            else:
                records.append(shift(cast(Army | Place, was), key, cell))
        plain = sorted(own - {"commander", "army", "status", "captor"})
        names = ("domain_id" if name == "domain" else name for name in plain)
        return _post(
            part, ledger.changes_to(was, **{name: getattr(part, name) for name in names}) + records
        )


def _assign(was: Character, now: Character) -> list[LedgerRecord]:
    """Who knows of them is one record, whether it was chosen or follows from the move."""
    covers = (each.army.secret if each.army else False for each in (was, now))
    moved = copy(was)
    moved.hidden = on_leaving(now.hidden, *covers)
    hiding = ledger.changes_to(was, hidden=moved.hidden)
    return hiding + commanders.assignments({moved: now.army_id})


def _take_from_the_players(domain: Domain) -> None:
    if domain.links.exists():
        raise ValidationError({"players": "It has a link. Revoke that on the Share page first."})
    Domain.objects.filter(pk=domain.pk).update(linked=False)


def _appoint(
    army: Army, commander: Character | None, to_be: Mapping[int, Hidden] = {}
) -> list[LedgerRecord]:
    new: list[Character] = [commander] if commander and commander.pk is None else []
    return ledger.arrivals(*Character.objects.bulk_create(new)) + commanders.appointments(
        {army: commander}, to_be
    )


def _post(part: Archivable, records: list[LedgerRecord]) -> Posting | None:
    if not records:
        return None
    kind = "revise" if records[1:] else _KINDS.get(type(records[0]), "revise")
    return ledger.post(part.campaign, kind, records)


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
        if earlier:
            session.refresh_from_db(fields=["lines", "shared"])
            recap_lines.carry_over(session, earlier)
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
        first: Posting | None = posting.original
        while first:
            Posting.objects.filter(pk=first.pk).update(day=day)
            first = Posting.objects.filter(reverses=first).first()


def _check_number(part: Part) -> None:
    if isinstance(part, GameSession):
        others = part.campaign.sessions.exclude(pk=part.pk)
        if others.filter(number=part.number).exists():
            raise ValidationError({"number": "Another session has that number."})
