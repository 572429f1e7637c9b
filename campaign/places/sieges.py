"""Sieges and stand-offs. A siege is part of its armies' positions, so to march away ends it."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from campaign import ledger
from campaign.groups import grouped
from campaign.models import Alliance, Army, Campaign, Move, Place, Posting
from campaign.models.ledger import LedgerRecord
from campaign.places.marches import today
from campaign.places.sides import Allies, Sides, Standing, sides_of, standing_at
from campaign.position import Position

_ALLIED = Alliance.objects.filter(
    Q(first=OuterRef("domain"), second=OuterRef("place__domain"))
    | Q(second=OuterRef("domain"), first=OuterRef("place__domain")),
    holds=True,
)
# Nobody besieges what has come to be their own, or an ally's.
BESIEGERS = Army.objects.filter(~Exists(_ALLIED), siege__isnull=False, archived=False).exclude(
    place__domain=F("domain")
)


class Siege(NamedTuple):
    place: int
    name: str
    since: int
    blockade: bool
    besiegers: dict[int, str]  # the armies' names


def sieges(besiegers: QuerySet[Army]) -> dict[int, Siege]:
    """By place. The armies are some of `BESIEGERS`."""
    rows: QuerySet = besiegers.order_by("siege", "pk").values_list(
        "place", "place__name", "siege", "blockade", "pk", "name"
    )
    return {
        place: Siege(
            place, own[0][1], own[0][2], any(row[3] for row in own), dict(row[4:] for row in own)
        )
        for place, own in grouped(rows, lambda row: row[0]).items()
    }


class StandOff(NamedTuple):
    place: int
    name: str
    since: int | None
    sides: Sides
    besieged: bool
    can_besiege: bool  # some attacker is no friend of the place, and does not besiege it yet


def stand_offs(campaign: Campaign) -> list[StandOff]:
    """Each siege, and each place at which hostile armies stand. The longest is first."""
    still = Army.objects.filter(campaign=campaign, archived=False, destination=None)
    counted = still.values("place").annotate(n=Count("domain", distinct=True), laid=Count("siege"))
    places = counted.filter(Q(n__gt=1) | Q(laid__gt=0)).values("place")
    allies, found = Allies(campaign.pk), []
    for place, there in standing_at(campaign, places).items():
        armies = [army for army in there if not army.position.destination_id]
        sides = sides_of(armies, allies)
        foes = (army for army in armies if not allies.friendly(army.domain, army.owner))
        laid = [army.position.siege for army in foes if army.position.siege is not None]
        if laid or allies.any_hostile(army.domain for army in armies):
            came = [side[0].came for side in sides[:2] if side and side[0].came is not None]
            since = min(laid) if laid else max(came, default=None)
            idle = (army for army in sides.attackers if army.position.siege is None)
            able = any(not allies.friendly(army.domain, army.owner) for army in idle)
            found.append(StandOff(place, there[0].place, since, sides, bool(laid), able))
    return sorted(found, key=lambda each: (each.since or 0, each.place))


def can_besiege(army: Army) -> bool:
    """It stands before the walls of a domain that is no ally."""
    if not army.place or army.destination_id or army.siege is not None or not army.place.domain_id:
        return False
    return not Allies(army.campaign_id).friendly(army.domain_id, army.place.domain_id)


def able_to_besiege(place: Place, domain: int | None = None) -> list[Standing]:
    """The armies there of a domain and its allies, or with none the attackers."""
    there = standing_at(place.campaign, [place.pk]).get(place.pk, [])
    allies = Allies(place.campaign_id)
    side = [army for army in there if allies.friendly(army.domain, domain)]
    side = side if domain else sides_of(there, allies).attackers
    foes = [army for army in side if not allies.friendly(army.domain, army.owner)]
    # One that is only passing through keeps its orders, unless there is no other.
    return [army for army in foes if not army.position.destination_id] or foes


def besiege(place: Place, blockade: bool, domain: int | None = None) -> Posting:
    """Any who come later join the siege from its first day."""
    with ledger.locked(place.campaign):
        siege = sieges(BESIEGERS.filter(place=place)).get(place.pk)
        since = siege.since if siege else today(place.campaign)
        now = Position(place.pk, siege=since, blockade=blockade)
        attackers = able_to_besiege(place, domain)
        if not attackers:
            raise ValidationError(f"No army stands at {place} that could besiege it.")
        moves = [Move.between(a.pk, a.position, now) for a in attackers if a.position != now]
        if not moves:
            raise ValidationError("That would change nothing.")
        return ledger.post(place.campaign, "siege", moves)


def endings(*which: Q, **more: object) -> list[Move]:
    """The records by which those of these armies that besiege stop doing so, and stay."""
    armies = Army.objects.filter(*which, **more, siege__isnull=False, archived=False)
    return [Move.between(a.pk, a.position, Position(a.place_id)) for a in armies.order_by("pk")]


def endings_by_peace(first: int, second: int) -> list[Move]:
    return endings(Q(domain=first, place__domain=second) | Q(domain=second, place__domain=first))


def endings_by_handover(place: Place, to: int) -> list[Move]:
    return endings(place=place, domain__in=[to, *Allies(place.campaign_id).of(to)])


def endings_by_defection(army: Army) -> list[Move]:
    side = [army.domain_id, *Allies(army.campaign_id).of(army.domain_id)]
    return endings(pk=army.pk, place__domain__in=side)


def surrender(place: Place, to: int) -> Posting:
    with ledger.locked(place.campaign):
        if not BESIEGERS.filter(place=place, domain=to).exists():
            raise ValidationError(f"They are no longer besieging {place}.")
        place.refresh_from_db()
        records: list[LedgerRecord] = [
            *ledger.changes_to(place, domain_id=to),
            *endings(place=place),
        ]
        return ledger.post(place.campaign, "siege", records, reason=f"{place} surrendered")
