"""Players' links: made, replaced and revoked."""

from campaign import ledger
from campaign.models import Campaign, Domain, PlayerLink
from campaign.models.campaigns import new_token


def make(campaign: Campaign, domain: Domain | None) -> PlayerLink:
    """For the domain's players, or else for the whole table."""
    with ledger.locked(campaign):
        return campaign.links.get_or_create(domain=domain)[0]


def replace(link: PlayerLink) -> None:
    with ledger.locked(link.campaign):
        PlayerLink.objects.filter(pk=link.pk).update(token=new_token())


def revoke(link: PlayerLink) -> None:
    with ledger.locked(link.campaign):
        link.delete()
