"""The battles and sightings that rest on a change which is to be taken back."""

from collections.abc import Iterator
from functools import partial

from django.db.models import Q

from battles.models import Battle, Participant, Sighting
from battles.play.aftermath import reopen
from battles.replay.posted import standing_postings
from campaign.ledger.effects import Key
from campaign.ledger.reversing import Dependent, Reversal
from campaign.models import Army, Campaign, Character, Place, Unit

_KINDS = {"unit": Unit, "army": Army, "character": Character, "site": Place}


def resting_on(reversal: Reversal) -> Iterator[Dependent]:
    campaign = reversal.campaign
    day = reversal.changing(Campaign, "today").get(campaign.pk)
    days = Q(day__gt=day, day__lte=campaign.today) if day is not None else Q(pk__in=())
    battles = campaign.battles.filter(rehearsal=False).order_by("pk")
    unfought = _short_of_someone(reversal) | set(battles.filter(days).values_list("pk", flat=True))
    unposted = {each.battle for each in reversal.turned.values() if each.battle}
    for battle in battles.filter(Q(pk__in=unfought) | Q(slug__in=unposted)):
        postings = list(standing_postings(battle))
        archive = battle.pk in unfought and not battle.archived
        words = f"The battle “{battle}” goes into the archive." if archive else ""
        if not words and battle.slug != reversal.change.battle and postings:
            words = f"The losses of “{battle}” are kept in its aftermath, for you to post again."
        yield Dependent(words, partial(_take_back, battle, archive, day), postings, goes=archive)
    for sighting in Sighting.objects.filter(days, campaign=campaign).order_by("pk"):
        yield Dependent(f"The sighting “{sighting}” is removed for good.", sighting.remove)


def _short_of_someone(reversal: Reversal) -> set[int]:
    """Those that were fought with, or at, something which would then have been off the rosters."""
    causes, found = reversal.causes(), set()
    for kind, model in _KINDS.items():
        # Even one that is archived by now would have been missing then.
        archived = (key for key, gone in reversal.values.items() if gone)
        leaving = [key.pk for key in archived if key[::2] == (model, "archived")]
        rows = _fought_with(kind, leaving)
        losses = reversal.campaign.postings.filter(stands=True, battle__in=[row[2] for row in rows])
        posted = dict(losses.order_by("-pk").values_list("battle", "pk"))
        for pk, battle, slug in rows:
            cause = causes[Key(model, pk, "archived")]
            if cause.battle != slug and posted.get(slug, cause.pk) >= cause.pk:
                found.add(battle)
    return found


def _fought_with(kind: str, pks: list[int]) -> list[tuple]:
    """Each of these, with the id and slug of a battle."""
    if kind == "site":
        return list(
            Battle.objects.filter(site__in=pks, archived=False).values_list("site", "pk", "slug")
        )
    links = Participant.objects.filter(**{f"{kind}__in": pks}, battle__archived=False)
    return list(links.values_list(kind, "battle", "battle__slug"))


def _take_back(battle: Battle, archive: bool, today: int | None) -> None:
    if battle.status == "posted":
        reopen(battle)
        battle.update(revision=battle.revision + 1)
    if archive:
        battle.update(archived=True)
    if today is not None and battle.day is not None and battle.day > today:
        battle.update(day=today)  # in case it is brought back
