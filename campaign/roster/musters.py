"""Units that join or leave on a day to come."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce

from campaign import ledger
from campaign.hiding import knows
from campaign.models import Campaign, Entry, Posting, Unit
from campaign.models.ledger import LedgerRecord
from campaign.places.marches import today
from campaign.roster.purses import Share
from campaign.roster.revising import UnitRow

_TO_COME = Q(archived=True, joins__isnull=False) | Q(archived=False, leaves__isnull=False)


class Muster(NamedTuple):
    day: int
    joins: bool
    unit: int
    name: str
    type: str
    heads: int  # with the wounded
    army: int
    army_name: str
    domain: int
    purse: bool
    wages: Share  # for a whole period


def falls_on(campaign: Campaign, day: int | None) -> int:
    """One that was put off comes tomorrow."""
    return max(day or 0, campaign.today + 1)


def coming(campaign: Campaign, instead: Mapping[int, int] | None = None) -> list[Muster]:
    """`instead` gives other heads, by unit."""
    own = Entry.objects.filter(unit=OuterRef("pk")).values("unit")
    everyone = Subquery(own.annotate(all=Sum(F("heads") + F("wounded"))).values("all"))
    units = Unit.objects.filter(_TO_COME, campaign=campaign, army__archived=False)
    found = []
    for unit in units.select_related("type", "army__domain").annotate(has=Coalesce(everyone, 0)):
        army, domain, joins = unit.army, unit.army.domain, unit.archived
        day, heads = (unit.joins, unit.joins_with) if joins else (unit.leaves, unit.has)
        heads = (instead or {}).get(unit.pk, heads)
        wages = Share(
            Fraction(heads * ((unit.type.wage or 0) if unit.wage is None else unit.wage)),
            None if knows(domain.key, unit.hidden) else unit.pk,
            None if knows(domain.key, army.hidden) else army.pk,
        )
        who = unit.pk, unit.name, unit.type.name, heads, army.pk, army.name, domain.pk
        found.append(Muster(falls_on(campaign, day), joins, *who, domain.purse, wages))
    return found


def to_join(campaign: Campaign, units: Sequence[UnitRow], day: int) -> list[LedgerRecord]:
    """Call it under the campaign's lock, and post the result: it saves their rows."""
    _check_to_come(campaign, day)
    waiting = Unit.objects.bulk_create(
        Unit(campaign=campaign, joins_with=u.heads, **u._replace(archived=True).attributes())
        for u in units
    )
    return [record for unit in waiting for record in ledger.changes_to(unit, joins=day)]


def give_notice(unit: Unit, day: int, reason: str = "") -> Posting:
    with ledger.locked(unit.campaign):
        unit.refresh_from_db()
        if unit.archived:
            raise ValidationError(f"{unit} is archived. Restore it first.")
        _check_to_come(unit.campaign, day)
        if not (records := ledger.changes_to(unit, leaves=day)):
            raise ValidationError("That would change nothing.")
        return ledger.post(unit.campaign, "revise", records, reason=reason)


def _check_to_come(campaign: Campaign, day: int) -> None:
    if day <= today(campaign):
        raise ValidationError("Give a day that is still to come, or none.")
