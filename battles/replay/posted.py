"""What a battle has written to the ledger."""

from operator import itemgetter

from django.db.models import QuerySet

from battles.models import Battle
from battles.replay.record import Record
from campaign.ledger import mergers
from campaign.models import Amendment, Captives, Entry, Fate, Handover, Posting, Reliance
from rules.values import SIDES, SideIndex


def standing_postings(battle: Battle) -> QuerySet[Posting]:
    return battle.campaign.postings.filter(battle=battle.slug, stands=True)


def present_units(battle: Battle, units: dict[str, int]) -> dict[str, int]:
    """By key, each unit on the roster, or the one that it has since been merged into."""
    went = mergers.went(battle.campaign_id) if units else {}
    return {key: mergers.onward(pk, went)[-1] for key, pk in units.items()}


def last_losses(battle: Battle) -> QuerySet:
    """The ids of the losses that were last posted, and of their corrections."""
    postings = battle.campaign.postings.filter(battle=battle.slug)
    first = postings.filter(kind="battle").order_by("-pk").values("pk")[:1]
    return postings.filter(kind__in=("battle", "recount"), pk__gte=first).values("pk")


def bands(battle: Battle) -> QuerySet[Captives]:
    """The captives of those losses. A unit has a second band if its captor was corrected."""
    taken = Entry.objects.filter(posting__in=last_losses(battle))
    return Captives.objects.filter(pk__in=taken.values("captives")).order_by("pk")


def last_captors(record: Record) -> dict[SideIndex, int | None]:
    """Who held each side's captives by those losses, if it had any."""
    losses, keys = last_losses(record.battle), {pk: k for k, pk in record.ids["character"].items()}
    entries = Entry.objects.filter(posting__in=losses, captives__isnull=False, heads__gt=0)
    fates = Fate.objects.filter(posting__in=losses, status="captive")
    relied = Reliance.objects.filter(posting__in=losses, captives__isnull=False).order_by("pk")
    columns = "posting", "captives__key", "captives__captor"
    taken = [*entries.values_list(*columns), *relied.values_list(*columns)]
    taken += [
        (posting, keys.get(pk, ""), captor)
        for posting, pk, captor in fates.values_list("posting", "character", "captor")
    ]
    sides = {
        key: index
        for index, side in zip(SIDES, record.state.sides, strict=True)
        for key in [unit.key for unit in side.units] + [each.key for each in side.characters]
    }
    taken.sort(key=itemgetter(0))
    return {sides[key]: captor for _, key, captor in taken if key in sides}


def last_taker(battle: Battle) -> int | None:
    handovers = Handover.objects.filter(posting__in=last_losses(battle)).order_by("pk")
    passed = list(handovers.values_list("giver", "taker"))
    return passed[-1][1] if passed and passed[-1][1] != passed[0][0] else None


def brought_in(battle: Battle) -> set[int]:
    """The characters who are in the campaign only because this battle put them there."""
    arrivals = Amendment.objects.filter(
        posting__campaign=battle.campaign_id, posting__battle=battle.slug, field="archived"
    )
    return set(arrivals.exclude(character=None).values_list("character", flat=True))
