"""The one way in which the war changes."""

from campaign.ledger.kinds import arrivals, changes_to
from campaign.ledger.posting import locked, post
from campaign.ledger.reversing import reverse

__all__ = ["arrivals", "changes_to", "locked", "post", "reverse"]
