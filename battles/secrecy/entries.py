"""Whose numbers a domain's players know, and by what names.

They know a unit that is in sight, for as long as it was in armies that are. Once it has left their
armies they know it as it was when it left: what is done to it elsewhere is not theirs to know.
Only hiding the unit itself reaches back.
"""

from collections.abc import Collection

from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, TextField, When
from django.db.models.functions import Coalesce

from battles.secrecy.open_to_players import open_armies, open_units
from campaign.ledger.restating import StandingEntries, standing_entries
from campaign.models import Amendment, Assignment, Defection, Domain, Unit


class KnownEntries:
    def __init__(self, domain: Domain) -> None:
        self.domain, armies = domain, open_armies(domain.campaign_id)
        self._ours = armies.filter(domain=domain)
        self._leavings = Assignment.objects.filter(was__in=self._ours, posting__stands=True)
        away = Unit.objects.filter(pk__in=self._leavings.values("unit")).exclude(
            army__in=self._ours
        )
        away = away.annotate(left=self._left(), then=_next_change("hidden", "gt"))
        seen, unseen = set[int](), set[int]()
        for pk, hidden_then in away.filter(hidden=False).values_list("pk", "then"):
            (unseen if hidden_then else seen).add(pk)
        in_sight = open_units(domain.campaign_id).exclude(pk__in=unseen)
        stored, restated = standing_entries(domain.campaign_id)
        if restated:
            known = in_sight.filter(pk__in={row.unit for row in restated})
            units = seen | set(known.values_list("pk", flat=True))
            shown = set(armies.values_list("pk", flat=True))
            restated = [row for row in restated if row.unit in units and row.army in shown]
        stored = stored.filter(Q(unit__in=in_sight) | Q(unit__in=seen), army__in=armies)
        self.entries = StandingEntries(stored, restated)

    def _left(self) -> Subquery:
        return _latest(self._leavings.filter(unit=OuterRef("pk")))

    def names(self, units: Collection[int]) -> dict[int, str]:
        """An earlier name may have been a secret one, so each unit has only its last."""
        defections = Defection.objects.filter(giver=self.domain, posting__stands=True)
        left = Coalesce(self._left(), _latest(defections.filter(army=OuterRef("army"))))
        then = Coalesce(_next_change("name", "gte"), "name", output_field=TextField())
        name = Case(When(army__in=self._ours, then="name"), default=then, output_field=TextField())
        return dict(Unit.objects.filter(pk__in=units).annotate(left=left).values_list("pk", name))


def _latest(records: QuerySet) -> Subquery:
    return Subquery(records.order_by("-posting").values("posting")[:1])


def _next_change(field: str, after: str) -> Subquery:
    """What a unit's field held before it was first changed since the unit `left`."""
    later = Amendment.objects.filter(
        Q(**{f"posting__{after}": OuterRef("left")}),
        unit=OuterRef("pk"),
        field=field,
        posting__stands=True,
    )
    return Subquery(later.order_by("posting").values("was")[:1])
