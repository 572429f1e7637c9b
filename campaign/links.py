"""Players' links: made, replaced, revoked and brought back."""

from campaign import ledger
from campaign.models import Campaign, Domain, PlayerLink, RetiredLink
from campaign.models.campaigns import new_token


def make(campaign: Campaign, domain: Domain | None) -> PlayerLink:
    """For the domain's players, or else for the whole table."""
    with ledger.locked(campaign):
        return campaign.links.get_or_create(domain=domain)[0]


def revoke(link: PlayerLink) -> None:
    with ledger.locked(link.campaign):
        link.campaign.retired_links.create(domain=link.domain, token=link.token)
        link.delete()


def replace(link: PlayerLink) -> None:
    with ledger.locked(link.campaign):
        link.campaign.retired_links.create(domain=link.domain, token=link.token)
        link.token = new_token()
        link.save(update_fields=["token"])


def bring_back(old: RetiredLink) -> None:
    """In place of whichever link those players have now."""
    with ledger.locked(old.campaign):
        for link in old.campaign.links.filter(domain=old.domain):
            revoke(link)
        old.campaign.links.create(domain=old.domain, token=old.token)
        old.delete()
