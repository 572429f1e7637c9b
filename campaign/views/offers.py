"""Offers to take a change back. They are made in `campaign.offers`, which panels can reach."""

from campaign.offers import offer_to_reverse, reversal_address

__all__ = ["offer_to_reverse", "reversal_address"]
