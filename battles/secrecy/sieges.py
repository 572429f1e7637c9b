"""The sieges that a domain's players know of: those in which they are on either side."""

from django.db.models import Exists, OuterRef, Q

from campaign import known
from campaign.models import Domain
from campaign.places.sieges import BESIEGERS, Siege, sieges


def known_sieges(domain: Domain) -> dict[int, Siege]:
    """As far as the besiegers and the place are not hidden from them."""
    armies = known.armies(domain.key)
    there = armies.filter(domain=domain, archived=False, place=OuterRef("place"), destination=None)
    seen = known.conditions(domain.key)[armies.model] & known.itself(domain.key, "place")
    theirs = Q(place__domain=domain) | Q(Exists(there))
    return sieges(BESIEGERS.filter(seen, theirs, campaign=domain.campaign_id))
