"""Saving an army's grid, and copying an army. Each is one posting."""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.hiding import knows, on_leaving
from campaign.models import Army, Domain, Entry, Notice, Payment, Posting, Unit, UnitType
from campaign.models.ledger import LedgerRecord
from campaign.roster import back_pay, musters
from campaign.roster.purses import between_purses
from campaign.roster.revising import UnitChange, UnitRow, new_positions, unit_records, unit_rows

_EFFECTS: dict[str, Callable[[UnitRow], UnitRow]] = {
    "heal": lambda unit: unit._replace(heads=unit.heads + unit.wounded, wounded=0),
    "hide": lambda unit: unit.having(hidden=True),
    "show": lambda unit: unit.having(hidden=False),
    "archive": lambda unit: unit._replace(archived=True),
}
ACTIONS = (*_EFFECTS, "move", "up", "down")  # for the ticked units


class Revision(NamedTuple):
    units: Sequence[tuple[UnitRow, UnitType | None]]  # as typed, each with its type if that is new
    order: Sequence[int] = ()
    action: str = ""
    ticked: Collection[int] = ()
    to: int | None = None  # the army that they move to
    reason: str = ""
    cost: Fraction | None = None
    due: int | None = None
    joins: int | None = None  # the day that the new units do, if not today
    back_pay: bool = False  # for those who leave


def revise(army: Army, revision: Revision) -> Posting:
    with ledger.locked(army.campaign):
        if army.archived:
            raise ValidationError(f"{army} is archived. Restore it first.")
        present = {unit.pk: unit for unit in unit_rows(army=army, archived=False)}
        wanted = {unit.pk: unit for unit in present.values()}
        new_types: list[UnitType] = []
        for index, (unit, new_type) in enumerate(revision.units):
            if new_type and not unit.type:
                if new_type.pk is None:
                    new_type.save()
                    new_types.append(new_type)
                unit = unit._replace(type=new_type.pk)
            wanted[unit.pk or -index - 1] = unit
        order = _reordered(list(wanted), revision)
        if order != list(wanted):
            positions = new_positions(present.values())
            wanted = {pk: wanted[pk]._replace(position=next(positions)) for pk in order}
        effect = _moving(army, revision.to) if revision.action == "move" else None
        if effect := effect or _EFFECTS.get(revision.action):
            wanted |= {pk: effect(wanted[pk]) for pk in revision.ticked}
        changes = [UnitChange(present.get(pk), unit) for pk, unit in wanted.items()]
        made = [c for c in changes if c.was != c.now and (c.was or revision.joins is None)]
        records = unit_records(army.campaign, made, revision.due)
        if revision.joins is not None:
            new = [now for was, now in changes if not was]
            records += musters.to_join(army.campaign, new, revision.joins)
        if not records:
            raise ValidationError("That would change nothing.")
        records += ledger.arrivals(*new_types)
        if revision.cost:
            secret = _secret_recruits(army, records, [each for _, each in changes])
            records += between_purses(
                army.domain, None, revision.cost, army_id=army.pk, unit_id=secret
            )
        if revision.back_pay and army.domain.purse:
            records += _back_pay(army, made)
        healing = all(isinstance(r, Entry) and r.heads == -r.wounded > 0 for r in records)
        kind = "recover" if healing else "revise"
        return ledger.post(army.campaign, kind, records, reason=revision.reason)


def _back_pay(army: Army, changes: list[UnitChange]) -> Iterator[Payment]:
    """For the heads that each unit loses, at the wage that it had."""
    part = back_pay.part_of_period(army.campaign, army.campaign.today)
    usual = dict(UnitType.objects.filter(campaign=army.campaign_id).values_list("pk", "wage"))
    for was, now in changes:
        staying = 0 if now.archived else now.heads + now.wounded
        if was and (leaving := was.heads + was.wounded - staying) > 0:
            wage = (usual[was.type] or 0) if was.fields["wage"] is None else was.fields["wage"]
            owed = back_pay.earned(leaving * wage, part)
            yield from back_pay.paid(army.domain_id, owed, army.pk, was.pk)


def dismiss(unit: Unit, heads: int | None, pay: bool, reason: str = "") -> Posting:
    """With no number, the whole unit goes into the archive."""
    with ledger.locked(unit.campaign):
        (row,) = unit_rows(pk=unit.pk)
        if row.archived:
            raise ValidationError(f"{unit} is archived already.")
        now = (
            row._replace(archived=True) if heads is None else row._replace(heads=row.heads - heads)
        )
        return revise(unit.army, Revision([(now, None)], reason=reason, back_pay=pay))


def _secret_recruits(army: Army, records: list[LedgerRecord], units: list[UnitRow]) -> int | None:
    """One of the units that grew, if the domain's players know of none of them."""
    hidden = {unit.pk: unit.fields["hidden"] for unit in units}
    grown = [r.unit_id for r in records if isinstance(r, Entry) and r.unit_id and r.heads > 0]
    grown += [r.unit_id for r in records if isinstance(r, Notice)]
    hidden |= Unit.objects.filter(pk__in=set(grown) - hidden.keys()).values_list("pk", "hidden")
    unknown = not any(knows(army.domain.key, hidden[pk]) for pk in grown)
    return min(grown, default=None) if unknown else None


def _reordered(pks: list[int], revision: Revision) -> list[int]:
    """Units that the referee did not see, being new or on another page, keep their places."""
    known = set(pks)
    given = dict.fromkeys(pk for pk in revision.order if pk in known)
    queue = iter(given)
    order = [next(queue) if pk in given else pk for pk in pks]
    if revision.action in ("up", "down"):
        step = 1 if revision.action == "up" else -1
        order = order[::step]
        for index in range(1, len(order)):
            if order[index] in revision.ticked and order[index - 1] not in revision.ticked:
                order[index - 1], order[index] = order[index], order[index - 1]
        order = order[::step]
    return order


def _moving(army: Army, to: int | None) -> Callable[[UnitRow], UnitRow]:
    others = Army.objects.filter(campaign=army.campaign_id, archived=False).exclude(pk=army.pk)
    if to is None or not others.filter(pk=to).exists():
        raise ValidationError("Choose the army that they move to.")
    return lambda unit: unit._replace(army=to, position=None)


def copy_army(army: Army, name: str, domain: Domain) -> Army:
    """With its units and their numbers, but not its commander or its place."""
    with ledger.locked(army.campaign):
        copy = Army.objects.create(
            campaign=army.campaign,
            name=name,
            domain=domain,
            morale=army.morale,
            own=dict(army.own),
            hidden=on_leaving(army.hidden, army.domain.hidden, domain.hidden),
        )
        units = [
            UnitChange(None, unit._replace(army=copy.pk, pk=0, key="", position=None))
            for unit in unit_rows(army=army, archived=False)
        ]
        records = ledger.arrivals(copy) + unit_records(army.campaign, units)
        ledger.post(army.campaign, "muster", records, reason=f"Copied from {army}")
        return copy
