"""Posting a difference, so that one undo takes back all of it."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.fields.own import is_own
from campaign.models import (
    Army,
    Character,
    Column,
    Domain,
    Place,
    Posting,
    UnitType,
)
from campaign.models.ledger import LedgerRecord
from campaign.places import sieges
from campaign.position import Position
from campaign.roster.commanders import appointments
from campaign.roster.revising import UnitChange, UnitRow, new_positions, unit_records
from campaign.roster.sheets.difference import Difference
from campaign.roster.sheets.plans import ArmyPlan, RowPlan


def save(difference: Difference) -> Posting:
    """Call it under the same lock that the difference was worked out under."""
    campaign, plans = difference.rosters.campaign, difference.armies.plans
    founded = _found(difference)
    changes = [change for plan in plans for change in _units(difference, plan)]
    records = [*unit_records(campaign, changes), *founded, *_amend(difference)]
    if not records:
        raise ValidationError("That would change nothing.")
    return ledger.post(campaign, "revise", records, reason="Imported")


def _create(model: Any, planned: list[tuple[Any, dict[str, Any]]]) -> list[Any]:
    """Those that are new, saved as they are to be."""
    new = [(part, amended) for part, amended in planned if part.pk is None]
    for part, amended in new:
        for field, value in amended.items():
            if is_own(field):
                part.own[field] = value
            else:
                setattr(part, field, value)
    return list(model.objects.bulk_create(part for part, _ in new))


def _found(difference: Difference) -> list[LedgerRecord]:
    """Save what is new, with the records that bring it in."""
    armies = difference.armies
    homes = dict.fromkeys(plan.domain for plan in armies.plans)
    domains = _create(Domain, [(home.domain, home.amended) for home in homes])
    for plan in armies.plans:
        if plan.army.pk is None:
            plan.army.domain = plan.domain.domain
    hosts = _create(Army, [(plan.army, plan.amended) for plan in armies.plans])
    types = _create(UnitType, [(plan.type, plan.amended) for plan in difference.types.plans])
    leaders = Character.objects.bulk_create(who for who, _ in armies.new_characters.values())
    places = Place.objects.bulk_create(list(armies.new_places.values()))
    places += {plan.place for plan in armies.plans if plan.place and plan.place.archived}
    columns = Column.objects.bulk_create(difference.columns.added)
    return ledger.arrivals(*columns, *domains, *hosts, *leaders, *types, *places)


def _amend(difference: Difference) -> Iterator[LedgerRecord]:
    plans = difference.armies.plans
    for kind in difference.types.plans:
        yield from ledger.changes_to(kind.type, **kind.amended)
    for home in difference.armies.domains.values():
        yield from ledger.changes_to(home.domain, **home.amended)
    for plan in plans:
        yield from ledger.changes_to(plan.army, **plan.amended, domain_id=plan.domain.domain.pk)
        if plan.moves:
            there = Position(plan.place.pk if plan.place else None)
            yield from ledger.changes_to(plan.army, position=there)
        elif plan.army.siege is not None and plan.army.domain_id != plan.domain.domain.pk:
            turned = copy(plan.army)
            turned.domain = plan.domain.domain
            yield from sieges.endings_by_defection(turned)
    wanted = {plan.army: plan.commander for plan in plans if plan.appoints}
    yield from appointments(wanted, {plan.army.pk: plan.secret for plan in plans})


def _units(difference: Difference, plan: ArmyPlan) -> Iterator[UnitChange]:
    order: list[RowPlan | UnitRow] = plan.order or [*plan.units, *plan.absent]
    present = (each.was if isinstance(each, RowPlan) else each for each in order)
    dropped = {unit.pk for unit in plan.absent if difference.drops(unit)}
    positions = new_positions(filter(None, present))
    for each in order:
        if isinstance(each, RowPlan):
            was, now = each.was, each.now._replace(army=plan.army.pk, type=each.type.type.pk)
        else:
            was, now = each, each._replace(archived=each.pk in dropped)
        if plan.order:
            now = now._replace(position=next(positions))
        elif was and was.army != now.army:
            now = now._replace(position=None)
        if was != now:
            yield UnitChange(was, now)
