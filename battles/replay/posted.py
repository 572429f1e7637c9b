"""What a battle has written to the ledger."""

from django.db.models import QuerySet

from battles.models import Battle
from battles.replay.record import Record
from battles.values import storage
from campaign.ledger import mergers
from campaign.models import Captives, Fate, Handover, Posting
from rules.values import SIDES, SideIndex


def standing_postings(battle: Battle) -> QuerySet[Posting]:
    return battle.campaign.postings.filter(battle=battle.slug, stands=True)


def present_units(battle: Battle, units: dict[str, int]) -> dict[str, int]:
    """By key, each unit on the roster, or the one that it has since been merged into."""
    went = mergers.went(battle.campaign_id) if units else {}
    return {key: mergers.onward(pk, went)[-1] for key, pk in units.items()}


def last_losses(battle: Battle) -> QuerySet:
    postings = battle.campaign.postings.filter(battle=battle.slug, kind="battle")
    return postings.order_by("-pk").values("pk")[:1]


def bands(battle: Battle) -> dict[str, Captives]:
    """By unit, the captives of the losses that were last posted."""
    losses = storage.read_aftermath(battle.aftermath).losses if battle.aftermath else {}
    keys = [key for key, loss in losses.items() if loss.captured]
    taken = Captives.objects.filter(entries__posting=last_losses(battle)).order_by("pk")
    return dict(zip(keys, taken, strict=False))


def last_captors(record: Record) -> dict[SideIndex, int | None]:
    """Who held each side's captives when the losses were last posted, if it had any."""
    battle = record.battle
    fates = Fate.objects.filter(posting=last_losses(battle), status="captive")
    held = dict(fates.values_list("character", "captor"))
    captors = {key: band.captor_id for key, band in bands(battle).items()}
    captors |= {key: held[pk] for key, pk in record.ids["character"].items() if pk in held}
    return {
        index: captors[key]
        for index, side in zip(SIDES, record.state.sides, strict=True)
        for key in [unit.key for unit in side.units] + [each.key for each in side.characters]
        if key in captors
    }


def last_taker(battle: Battle) -> int | None:
    return (
        Handover.objects.filter(posting=last_losses(battle)).values_list("taker", flat=True).first()
    )
