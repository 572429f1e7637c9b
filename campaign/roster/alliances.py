"""Making and breaking alliances."""

from collections.abc import Collection

from campaign import ledger
from campaign.models import Alliance, Domain, Posting
from campaign.places.sides import Allies
from campaign.places.sieges import endings_by_peace


def ally(domain: Domain, others: Collection[int]) -> Posting | None:
    """With just these, of the domains that are on the rosters."""
    with ledger.locked(domain.campaign):
        live = Domain.objects.filter(
            pk__in=Allies(domain.campaign_id).of(domain.pk), archived=False
        )
        records = []
        for other in sorted(set(live.values_list("pk", flat=True)) ^ set(others)):
            first, second = sorted((domain.pk, other))
            alliance, _ = Alliance.objects.get_or_create(
                campaign=domain.campaign, first_id=first, second_id=second
            )
            records += ledger.changes_to(alliance, holds=other in others)
            records += endings_by_peace(first, second) if other in others else []
        return ledger.post(domain.campaign, "alliance", records) if records else None
