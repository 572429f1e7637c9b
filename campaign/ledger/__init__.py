"""The one way in which headcounts, fates and allegiances change."""

from campaign.ledger.posting import locked, post, reverse

__all__ = ["locked", "post", "reverse"]
