from campaign.models.campaigns import Campaign, Invitation, Membership, PlayerLink, Referee
from campaign.models.ledger import Captives, Entry, Fate, GameSession, Handover, Posting
from campaign.models.roster import Army, Character, Domain, Holding, Unit, UnitType

__all__ = [
    "Army",
    "Campaign",
    "Captives",
    "Character",
    "Domain",
    "Entry",
    "Fate",
    "GameSession",
    "Handover",
    "Holding",
    "Invitation",
    "Membership",
    "PlayerLink",
    "Posting",
    "Referee",
    "Unit",
    "UnitType",
]
