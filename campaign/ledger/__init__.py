"""The one way in which headcounts, fates and holdings change."""

from campaign.ledger.posting import locked, once, post, reverse

__all__ = ["locked", "once", "post", "reverse"]
