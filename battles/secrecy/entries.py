"""Whose numbers a domain's players know, and by what names.

They know a unit that is in sight, for as long as it was in armies that are. Once it has left their
armies they know it as it was when it left: what is done to it elsewhere is not theirs to know.
Only hiding the unit itself reaches back.
"""

from collections.abc import Collection

from django.db.models import F, OuterRef, Q, Subquery, TextField
from django.db.models.functions import Coalesce

from battles.secrecy.open_to_players import IN_OPEN_ARMY, OF_OPEN_UNIT, OPEN_UNITS, open_armies
from campaign.ledger.restating import StandingEntries, standing_entries
from campaign.models import Amendment, Assignment, Defection, Domain, Unit


def _next_change(field: str, after: str) -> Subquery:
    """What a unit's field held before it was first changed since a record's posting."""
    later = Amendment.objects.filter(
        Q(**{f"posting__{after}": OuterRef("posting")}),
        unit=OuterRef("unit"),
        field=field,
        posting__stands=True,
    )
    return Subquery(later.order_by("posting").values("was")[:1])


def _name_then(now: str) -> Coalesce:
    return Coalesce(_next_change("name", "gte"), now, output_field=TextField())


# Units that have left a domain's open armies and are not back, alone or with their army.
_LEFT = (
    Assignment.objects.filter(
        posting__stands=True, unit__isnull=False, was__hidden=False, was__domain__hidden=False
    )
    .exclude(unit__army__hidden=False, unit__army__domain=F("was__domain"))
    .order_by("posting")
    .values_list("unit", _name_then("unit__name"), "unit__hidden", _next_change("hidden", "gt"))
)
_DEFECTED = (
    Defection.objects.filter(posting__stands=True)
    .exclude(IN_OPEN_ARMY, army__domain=F("giver"))
    .annotate(unit=F("army__units"))
    .order_by("posting")
    .values_list("unit", _name_then("army__units__name"))
)


class KnownEntries:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        left = {unit: then for unit, *then in _LEFT.filter(was__domain=domain)}
        self._last_names = {unit: name for unit, (name, *_) in left.items()}
        unseen = {unit for unit, (_, *hidden) in left.items() if any(hidden)}
        seen = left.keys() - unseen
        stored, restated = standing_entries(domain.campaign_id)
        if restated:
            in_sight = OPEN_UNITS.filter(pk__in={row.unit for row in restated} - unseen)
            units = seen | set(in_sight.values_list("pk", flat=True))
            shown = set(open_armies(domain.campaign_id).values_list("pk", flat=True))
            restated = [row for row in restated if row.unit in units and row.army in shown]
        stored = stored.filter(OF_OPEN_UNIT | Q(unit__in=seen), IN_OPEN_ARMY)
        self.entries = StandingEntries(stored.exclude(unit__in=unseen), restated)

    def names(self, units: Collection[int]) -> dict[int, str]:
        """An earlier name may have been a secret one, so each unit has only its last."""
        names = dict(Unit.objects.filter(pk__in=units).values_list("pk", "name"))
        return names | dict(_DEFECTED.filter(giver=self.domain)) | self._last_names
