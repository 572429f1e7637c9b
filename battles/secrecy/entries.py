"""Whose numbers a domain's players know, and by what names.

They know a unit for as long as it was in armies that they know. What has left their domain or
their sight they know as it was when it left: what is done to it elsewhere is not theirs to know.
Only hiding the thing itself reaches back.
"""

from collections.abc import Collection
from functools import cached_property

from django.db.models import F, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Coalesce

from campaign import hiding, known
from campaign.ledger.restating import StandingEntries, standing_entries
from campaign.models import Amendment, Army, Assignment, Defection, Domain, Unit


def _next_change(part: str, field: str, after: str, posting: str = "posting") -> Subquery:
    """What a field held before it was first changed since a record's posting."""
    later = Amendment.objects.filter(
        Q(**{f"posting__{after}": OuterRef(posting), part: OuterRef(part)}),
        field=field,
        posting__stands=True,
    )
    return Subquery(later.order_by("posting").values("was")[:1])


def _name_then(part: str, now: str, posting: str = "posting") -> Coalesce:
    return Coalesce(_next_change(part, "name", "gte", posting), now, output_field=TextField())


@known.per_reader
def _left(reader: str) -> QuerySet:
    """Units that have left the armies that the reader knows in a domain, and are not back."""
    moved = Assignment.objects.filter(
        known.itself(reader, "was"), posting__stands=True, unit__isnull=False
    )
    gone = moved.exclude(known.itself(reader, "unit__army"), unit__army__domain=F("giver"))
    return gone.order_by("posting").values_list(
        "unit", _name_then("unit", "unit__name"), _next_change("unit", "hidden", "gt")
    )


# Armies that have left a domain and are not back, each with all its units.
_DEFECTED = (
    Defection.objects.filter(posting__stands=True)
    .exclude(army__domain=F("giver"))
    .annotate(unit=F("army__units"))
    .order_by("posting")
    .values_list(
        *("army", _name_then("army", "army__name"), _next_change("army", "hidden", "gt")),
        *("unit", _name_then("unit", "army__units__name"), _next_change("unit", "hidden", "gt")),
    )
)


def _moved_on(domain: Domain) -> QuerySet:
    """Units that left it with their army, and have since left that army too."""
    going = Defection.objects.filter(
        giver=domain, army=OuterRef("was"), posting__stands=True, posting__lte=OuterRef("posting")
    )
    moved = Assignment.objects.filter(
        posting__campaign=domain.campaign_id, posting__stands=True, unit__isnull=False
    )
    gone = moved.exclude(giver=domain).exclude(unit__army__domain=domain)
    gone = gone.annotate(left=Subquery(going.order_by("-posting").values("posting")[:1]))
    return (
        gone.exclude(left=None)
        .order_by("posting")
        .values_list(
            "unit",
            _name_then("unit", "unit__name", "left"),
            _next_change("unit", "hidden", "gt", "left"),
        )
    )


class KnownEntries:
    def __init__(self, domain: Domain, reader: str) -> None:
        self.domain, self.reader = domain, reader
        defected = list(_DEFECTED.filter(giver=domain))
        self._armies = {pk: then for pk, *then in (row[:3] for row in defected)}
        self._units = {pk: then for pk, *then in (row[3:] for row in defected) if pk}
        self._units |= {pk: then for pk, *then in (_moved_on(domain) if defected else ())}
        self._units |= {pk: then for pk, *then in _left(reader).filter(giver=domain)}

    def _left_unseen(self, gone: dict[int, list]) -> set[int]:
        """To be shown later by another owner is nothing to these readers."""
        then = {pk: hiding.from_text(hidden or "") for pk, (_, hidden) in gone.items()}
        return {pk for pk, hidden in then.items() if not hiding.knows(self.reader, hidden)}

    def of_known_army(self) -> Q:
        """Of any record that has an `army`."""
        return known.itself(self.reader, "army") & ~Q(army__in=self._left_unseen(self._armies))

    @cached_property
    def entries(self) -> StandingEntries:
        stored, restated = standing_entries(self.domain.campaign_id)
        itself, unseen = known.itself(self.reader), self._left_unseen(self._units)
        if restated:
            units = Unit.objects.filter(itself, pk__in={row.unit for row in restated} - unseen)
            armies = Army.objects.filter(itself, campaign=self.domain.campaign_id)
            seen = set(units.values_list("pk", flat=True))
            shown = set(armies.values_list("pk", flat=True)) - self._left_unseen(self._armies)
            restated = [row for row in restated if row.unit in seen and row.army in shown]
        stored = stored.filter(known.itself(self.reader, "unit"), self.of_known_army())
        return StandingEntries(stored.exclude(unit__in=unseen), restated)

    def names(self, units: Collection[int]) -> dict[int, str]:
        """An earlier name may have been a secret one, so each unit has only its last."""
        names = dict(Unit.objects.filter(pk__in=units).values_list("pk", "name"))
        return names | {pk: name for pk, (name, _) in self._units.items()}

    def army_name(self, army: int, now: str) -> str:
        return str(self._armies[army][0]) if army in self._armies else now
