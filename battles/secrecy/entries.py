"""Whose numbers a domain's players know, and by what names.

They know a unit for as long as it was in armies that they know. What has left their domain or
their sight they know as it was when it left: what is done to it elsewhere is not theirs to know.
Only hiding the thing itself reaches back.
"""

from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce

from campaign import hiding, known
from campaign.ledger.restating import StandingEntries, standing_entries
from campaign.models import Amendment, Army, Assignment, Defection, Domain, Unit


def next_change(part: str, field: str, after: str, posting: str = "posting") -> Subquery:
    """What a field held before it was first changed since a record's posting."""
    later = Amendment.objects.filter(
        Q(**{f"posting__{after}": OuterRef(posting), part: OuterRef(part)}),
        field=field,
        posting__stands=True,
    )
    return Subquery(later.order_by("posting").values("was")[:1])


def name_then(part: str, now: str, posting: str = "posting") -> Coalesce:
    return Coalesce(next_change(part, "name", "gte", posting), now, output_field=TextField())


@known.per_reader
def _left(reader: str) -> QuerySet:
    """Units that have left the armies that the reader knows in a domain, and are not back."""
    moved = Assignment.objects.filter(
        known.itself(reader, "was"), posting__stands=True, unit__isnull=False
    )
    gone = moved.exclude(known.itself(reader, "unit__army"), unit__army__domain=F("giver"))
    return gone.order_by("posting").values_list(
        "giver", "unit", name_then("unit", "unit__name"), next_change("unit", "hidden", "gt")
    )


# Armies that have left a domain and are not back, each with all its units.
_DEFECTED = (
    Defection.objects.filter(posting__stands=True)
    .exclude(army__domain=F("giver"))
    .annotate(unit=F("army__units"))
    .order_by("posting")
    .values_list(
        "giver",
        *("army", name_then("army", "army__name"), next_change("army", "hidden", "gt")),
        *("unit", name_then("unit", "army__units__name"), next_change("unit", "hidden", "gt")),
    )
)


def _moved_on(domain: int) -> QuerySet:
    """Units that left it with their army, and have since left that army too."""
    going = Defection.objects.filter(
        giver=domain, army=OuterRef("was"), posting__stands=True, posting__lte=OuterRef("posting")
    )
    campaign = Domain.objects.filter(pk=domain).values("campaign")
    moved = Assignment.objects.filter(
        posting__campaign__in=campaign, posting__stands=True, unit__isnull=False
    )
    gone = moved.exclude(giver=domain).exclude(unit__army__domain=domain)
    gone = gone.annotate(left=Subquery(going.order_by("-posting").values("posting")[:1]))
    return gone.exclude(left=None).values_list(
        "posting",
        Value(domain),
        "unit",
        name_then("unit", "unit__name", "left"),
        next_change("unit", "hidden", "gt", "left"),
    )


class Departures(NamedTuple):
    """What has left one domain, by id: the names that they left with, and which left unseen."""

    armies: dict[int, str]
    units: dict[int, str]
    unseen_armies: set[int]
    unseen_units: set[int]


def departures(domains: Collection[int], reader: str) -> dict[int, Departures]:
    """To be shown later by another owner is nothing to these readers."""
    found = {pk: Departures({}, {}, set(), set()) for pk in domains}
    defected = list(_DEFECTED.filter(giver__in=domains))
    units: list[Any] = [(row[0], *row[4:]) for row in defected if row[4]]
    if moved := [_moved_on(pk) for pk in {row[0] for row in defected}]:
        rows = moved[0].union(*moved[1:], all=True)
        units += [row[1:] for row in sorted(rows, key=lambda row: row[0])]
    units += _left(reader).filter(giver__in=domains)

    def note(names: dict[int, str], unseen: set[int], pk: int, name: str, hidden: str) -> None:
        names[pk] = name
        unseen.discard(pk)
        if not hiding.knows(reader, hiding.from_text(hidden or "")):
            unseen.add(pk)

    for domain, *army in defected:
        note(found[domain].armies, found[domain].unseen_armies, *army[:3])
    for domain, *unit in units:
        note(found[domain].units, found[domain].unseen_units, *unit)
    return found


class KnownEntries:
    def __init__(self, domain: Domain) -> None:
        self.domain, self.reader = domain, domain.key
        self.gone = departures([domain.pk], self.reader)[domain.pk]

    def of_known_army(self) -> Q:
        """Of any record that has an `army`."""
        return known.itself(self.reader, "army") & ~Q(army__in=self.gone.unseen_armies)

    @cached_property
    def entries(self) -> StandingEntries:
        stored, restated = standing_entries(self.domain.campaign_id)
        itself, unseen = known.itself(self.reader), self.gone.unseen_units
        if restated:
            units = Unit.objects.filter(itself, pk__in={row.unit for row in restated} - unseen)
            armies = Army.objects.filter(itself, campaign=self.domain.campaign_id)
            seen = set(units.values_list("pk", flat=True))
            shown = set(armies.values_list("pk", flat=True)) - self.gone.unseen_armies
            restated = [row for row in restated if row.unit in seen and row.army in shown]
        stored = stored.filter(known.itself(self.reader, "unit"), self.of_known_army())
        return StandingEntries(stored.exclude(unit__in=unseen), restated)

    def names(self, units: Collection[int]) -> dict[int, str]:
        """An earlier name may have been a secret one, so each unit has only its last."""
        names = dict(Unit.objects.filter(pk__in=units).values_list("pk", "name"))
        return names | self.gone.units

    def army_name(self, army: int, now: str) -> str:
        return self.gone.armies.get(army, now)
